import { isQuery } from '../../lab/sql.ts';
import type { ScorerId } from '../../lab/task.ts';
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
const MATHS = /\\[a-z]{2}|[\w)]\^|\d[a-z]\s?[-+=]/i;
// Algebra as it is typed: no words, and a relation, a coefficient, or a sum with a letter in it.
const WORDLESS = /^(?!.*[a-z]{3})[\da-z\s.,()+\-−*/<>=≤≥≠²³]+$/i;
const ALGEBRA = /[\w)] ?[<>=≤≥≠]|\d[abcknpqtxyz]+\b|\b[a-z](?:[²³]| ?[-+−*] ?(?:\d|[a-z]\b))/;

const isQuantity = (answer: string): boolean => looksNumeric(splitUnit(answer).number);
const isAlgebra = (answer: string): boolean =>
  WORDLESS.test(answer) && ALGEBRA.test(answer) && !isQuantity(answer);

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
  const withChoices = rows.filter(({ cells }, index) => {
    const [answer = ''] = lists[index];
    const question = cellText(cells.get(input[input.length - 1]));
    return (
      mapping.choices.some((column) => cellList(cells.get(column), table).length > 0) ||
      (isLetter(answer) && optionsWithin(question, answer).length > 0)
    );
  });
  if (withChoices.length > rows.length / 2 || mapping.labels.length > 0) return 'label';
  if (share((answer) => MATHS.test(answer) && !isQuantity(answer)) > 0.05) return 'symbolic';
  const isNamedLabel = /^(label|sentiment|class)$/.test(keyOf(target));
  const labels = labelsAmong(answers).size;
  if (isNamedLabel && labels < answers.length && labels <= MOST_LABELS) return 'label';
  if (share(isAlgebra) > 0.05 && share(isAlgebra) + share(isQuantity) > 0.5) return 'symbolic';
  if (share(isQuantity) >= 0.9) return 'number';
  if (lists.some((list) => list.length > 1)) return 'aliases';
  // Without words, as in a run of brackets, only the very same text can be right.
  if (share((answer) => /[\p{L}\p{N}]/u.test(answer)) < 0.5) return 'exact';
  const areFew = labels <= Math.min(FEW_LABELS.most, answers.length / FEW_LABELS.uses);
  if (share(isCommonLabel) > 0.5 || (areFew && labels > 1)) return 'label';
  const isName = (answer: string): boolean =>
    answer.split(' ', MOST_WORDS_OF_A_NAME + 1).length <= MOST_WORDS_OF_A_NAME;
  return share(isName) > 0.5 ? 'aliases' : 'exact';
}

function isTranslation(headers: string, table: Table): boolean {
  if (/^(source|src) (reference|references|tgt)$| translation$/.test(headers)) return true;
  return headers === 'source target' && columnsFor('language', table.columns).length > 0;
}
