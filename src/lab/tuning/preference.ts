import { fidelityOf } from '../../reflection/text/fidelity.ts';
import { fullText, isComplete, type Stage, type Trace } from '../../reflection/trace.ts';
import { creditOf } from '../experiments/experiment.ts';
import type { Score } from '../tasks/task.ts';
import { idOf, type PreferenceSource, type Row } from './row.ts';

/** One answer, with all that is known about it. */
export interface Candidate {
  text: string;
  whole: boolean;
  /** What the checks found. Null if they never read it. */
  faults: string[] | null;
  score?: Score;
  thumb?: 'up' | 'down';
  /** The user chose it over the other version. */
  isChosen?: boolean;
}

const CRITIQUE_STAGES = new Set<Stage['stage']>(['critique', 'judge', 'execute', 'compare']);
// A cut-off comes from the token limit, and a guideline is judged by a model, so neither counts.
const NO_EVIDENCE = new Set(['cut-off', 'guideline']);

export function candidateOf(trace: Trace, version: Stage, checked = true): Candidate {
  const findings = trace.findings.filter(
    ({ stageId, check }) => stageId === version.id && !NO_EVIDENCE.has(check),
  );
  return {
    text: fullText(version).trim(),
    whole: isComplete(version),
    faults: checked ? findings.map(({ message }) => message) : null,
  };
}

/** The critiques among this version's ancestors, oldest first. */
export function critiquesBefore({ stages }: Trace, version: Stage): string[] {
  const ancestors = new Set([version.parentId]);
  for (const { id, parentId } of stages.toReversed())
    if (ancestors.has(id)) ancestors.add(parentId);
  return stages
    .filter(({ id, stage }) => ancestors.has(id) && CRITIQUE_STAGES.has(stage))
    .map(fullText);
}

type AnswerFields = Omit<Row, 'id' | 'origin' | 'prompt'>;

/** Returns the fields of a row that compare an answer with its revision. */
export function compareAnswers(
  answer: Candidate,
  revision: Candidate | null,
  critiques: string[],
): AnswerFields {
  const improved = revision?.text && revision.text !== answer.text ? revision : null;
  const feedback = [...(answer.faults ?? []), ...critiques]
    .map((text) => text.trim())
    .filter(Boolean);
  const cutOff = [answer, improved].flatMap((one) => (one?.whole === false ? idOf(one.text) : []));
  return {
    ...(cutOff.length > 0 && { cutOff }),
    answer: answer.text,
    critique: [...new Set(feedback)].join('\n') || (answer.score?.note ?? ''),
    improved: improved?.text ?? null,
    betterBy: improved ? sourcesPreferring(improved, answer) : [],
    answerGood: isGood(answer),
    improvedGood: improved && isGood(improved),
  };
}

export function userPrefers(one: Candidate, other: Candidate): boolean {
  if (one.thumb === 'down' || other.isChosen) return false;
  return one.isChosen === true || (one.thumb === 'up' && other.thumb !== 'up');
}

/**
 * The user outranks a scorer, and a scorer outranks a check: a wrong answer in good form is no
 * gain.
 */
function sourcesPreferring(improved: Candidate, answer: Candidate): PreferenceSource[] {
  const person: PreferenceSource[] = userPrefers(improved, answer) ? ['person'] : [];
  const gain =
    improved.score && answer.score ? creditOf(improved.score) - creditOf(answer.score) : 0;
  const isRefused = improved.thumb === 'down' || userPrefers(answer, improved);
  if (isRefused || !improved.whole || gain < 0 || improved.score?.correct === false) return person;
  const isRepaired = Boolean(answer.faults?.length) && improved.faults?.length === 0;
  return [
    ...person,
    ...(isRepaired ? ['check' as const] : []),
    ...(gain > 0 ? ['scorer' as const] : []),
  ];
}

function isGood({ thumb, score, whole }: Candidate): boolean | null {
  if (thumb) return thumb === 'up';
  // A right answer that is cut off would teach the model to stop early.
  return score?.correct && !whole ? null : (score?.correct ?? null);
}

// A row keeps the words of each finding, and not the name of its check.
const FAULT_OF_FORM = /^The (?:prompt asks for|glossary has|house rules forbid) /m;
const UNWANTED = /(?<=(?:a reply without|house rules forbid|" for) ")[^"]+/g;

/**
 * Removes a preference that rests on the revision's form, unless the revision keeps the content
 * too.
 */
export function withoutFormOnlyPreference(row: Row): Row {
  const { prompt, answer, improved, critique, known, betterBy } = row;
  const isOnForm = (source: PreferenceSource): boolean =>
    source === 'check'
      ? FAULT_OF_FORM.test(critique)
      : source === 'scorer' && known?.scorer === 'constraints';
  if (improved === null || !betterBy.some(isOnForm)) return row;
  const fidelity = fidelityOf(answer, improved, {
    question: prompt.at(-1)!.content,
    forbidden: critique.match(UNWANTED) ?? [],
    mustGrow: improved.length > answer.length,
  });
  return fidelity === 'kept' ? row : { ...row, betterBy: betterBy.filter((one) => !isOnForm(one)) };
}
