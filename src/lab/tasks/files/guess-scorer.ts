import { kindOf, type Kind } from '../scorers/marker.ts';
import { isQuery } from '../../../reflection/tools/sql.ts';
import type { ScorerId } from '../task.ts';
import { cellList, cellText } from './cells.ts';
import { isCommonLabel, isLetter, labelsAmong, MOST_LABELS, optionsWithin } from './choices.ts';
import { columnsFor, keyOf } from './columns.ts';
import type { Mapping } from './mapping.ts';
import { finalAnswer, looksNumeric, splitUnit } from './numbers.ts';
import type { Table } from './table.ts';

const SAMPLE_ROWS = 1000;
// Answers are labels if there are few of them and each comes up this often.
const FEW_LABELS = { most: 20, uses: 4 };
const MOST_WORDS_OF_A_NAME = 5;
const UNDECIDED = /^(?:maybe|neutral|mixed|unknown)$/i;
// A formula has no words, and the symbolic scorer would hold a reply to their very spelling.
const WORDS = /^\p{L}[\p{L} .'’/-]*\p{L}{2}|^n\/a$/iu;

/** A spreadsheet's numbers, such as "2,5" and "(7)", are yet to be made plain. */
function kindIn(answer: string): Kind {
  if (answer.includes('\\frac')) return 'maths';
  return looksNumeric(splitUnit(answer).number) ? 'number' : kindOf(answer);
}

/** The one scorer that suits every row, or else `mixed`, which marks each by its own kind. */
export function guessScorer(table: Table, mapping: Omit<Mapping, 'scorer'>): ScorerId {
  const { input, target } = mapping;
  if (!target) return 'exact';
  // Spread over the whole file, which may be sorted by its answers.
  const step = Math.ceil(table.rows.length / SAMPLE_ROWS);
  const rows = table.rows.filter((_, index) => index % step === 0);
  const lists = rows.map(({ cells }) => cellList(cells.get(target), table).map(finalAnswer));
  const answers = lists.flat();
  const share = (test: (answer: string) => boolean): number =>
    answers.filter(test).length / answers.length;
  const headers = [...input, target].map(keyOf).join(' ');

  if (share((answer) => isQuery(answer) && /\sfrom\s/i.test(answer)) > 0.5) return 'sql';
  if (mapping.database && share(isQuery) > 0.5) return 'sql';
  if (mapping.language || isTranslation(headers, table)) return 'translation';
  if (share((answer) => /^\[?\s*\{.*"kind"/s.test(answer)) > 0.5) return 'constraints';
  if (mapping.labels.length > 0) return 'label';

  // One odd row is enough to make a file mixed, so from here on every row counts.
  const keys = table.rows.map(({ cells }) => cellList(cells.get(target), table).map(finalAnswer));
  const sorts = table.rows.flatMap(({ cells }, index) => {
    const [answer] = keys[index];
    if (answer === undefined) return [];
    const listsOptions = optionsWithin(cellText(cells.get(input.at(-1)!)), answer).length > 0;
    const hasOwn = mapping.choices.some((column) => cellList(cells.get(column), table).length > 0);
    if (hasOwn || (listsOptions && isLetter(answer))) return 'choice';
    return listsOptions || isLetter(answer) ? 'either' : 'open';
  });
  const choices = sorts.filter((sort) => sort === 'choice').length;
  if (choices > 0) return choices > sorts.length / 2 && !sorts.includes('open') ? 'label' : 'mixed';

  const kinds = new Map([...new Set(keys.flat())].map((answer) => [answer, kindIn(answer)]));
  const shareOf = (kind: Kind): number => share((answer) => kinds.get(answer) === kind);
  const areAll = (...allowed: Kind[]): boolean =>
    [...kinds.values()].every((kind) => allowed.includes(kind));
  const hasWords = [...kinds].some(
    ([answer, kind]) =>
      kind === 'truth' || kind === 'time' || (kind === 'name' && WORDS.test(answer)),
  );
  const isNamedLabel = /^(label|sentiment|class)$/.test(keyOf(target));
  const labels = labelsAmong(answers).size;
  if (isNamedLabel && labels < answers.length && labels <= MOST_LABELS) return 'label';
  if (shareOf('maths') > 0.05 && !hasWords) return 'symbolic';
  if (areAll('number')) return 'number';
  if (shareOf('number') + shareOf('maths') > 0.5) return 'mixed';
  // Lists name the aliases that are accepted.
  if (lists.filter((list) => list.length > 1).length > lists.length / 4) return 'aliases';
  if (shareOf('marks') > 0.5) return 'exact';
  const areFew = labels <= Math.min(FEW_LABELS.most, answers.length / FEW_LABELS.uses);
  const areVerdicts = [...kinds.keys()].every((one) => isCommonLabel(one) || UNDECIDED.test(one));
  // A name that comes up once among many a yes and no is an answer, and no third label.
  const hasStray = (): boolean =>
    [...kinds.keys()].some(
      (one) => !isCommonLabel(one) && answers.indexOf(one) === answers.lastIndexOf(one),
    );
  if (areVerdicts || (areFew && labels > 1 && !(shareOf('truth') > 0 && hasStray())))
    return 'label';
  if (!areAll('name', 'marks', 'maths')) return 'mixed';
  const isName = (answer: string): boolean =>
    answer.split(' ', MOST_WORDS_OF_A_NAME + 1).length <= MOST_WORDS_OF_A_NAME;
  if (share(isName) <= 0.5) return 'exact';
  return areAll('name') ? 'aliases' : 'mixed';
}

function isTranslation(headers: string, table: Table): boolean {
  if (/^(source|src) (reference|references|tgt)$| translation$/.test(headers)) return true;
  return headers === 'source target' && columnsFor('language', table.columns).length > 0;
}
