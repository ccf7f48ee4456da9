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
  /** The person chose it over the other version. */
  picked?: boolean;
}

const REMARKS = new Set<Stage['stage']>(['critique', 'judge', 'execute', 'compare']);
// Running out of tokens is the limit's fault, and a guideline is judged by a model.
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

/** What critics said on the way to this version, oldest first. */
export function critiquesBefore({ stages }: Trace, version: Stage): string[] {
  const line = new Set([version.parentId]);
  for (const { id, parentId } of stages.toReversed()) if (line.has(id)) line.add(parentId);
  return stages.filter(({ id, stage }) => line.has(id) && REMARKS.has(stage)).map(fullText);
}

type Judged = Omit<Row, 'id' | 'origin' | 'prompt'>;

/** The part of a row that sets two answers against each other. */
export function compareAnswers(
  answer: Candidate,
  rival: Candidate | null,
  remarks: string[],
): Judged {
  const improved = rival?.text && rival.text !== answer.text ? rival : null;
  const said = [...(answer.faults ?? []), ...remarks].map((text) => text.trim()).filter(Boolean);
  const cutOff = [answer, improved].flatMap((one) => (one?.whole === false ? idOf(one.text) : []));
  return {
    ...(cutOff.length > 0 && { cutOff }),
    answer: answer.text,
    critique: [...new Set(said)].join('\n') || (answer.score?.note ?? ''),
    improved: improved?.text ?? null,
    betterBy: improved ? sourcesPreferring(improved, answer) : [],
    answerGood: isGood(answer),
    improvedGood: improved && isGood(improved),
  };
}

export function userPrefers(one: Candidate, other: Candidate): boolean {
  if (one.thumb === 'down' || other.picked) return false;
  return one.picked === true || (one.thumb === 'up' && other.thumb !== 'up');
}

/** A person outranks a scorer, and a scorer a check: a wrong answer in good form is no gain. */
function sourcesPreferring(improved: Candidate, answer: Candidate): PreferenceSource[] {
  const person: PreferenceSource[] = userPrefers(improved, answer) ? ['person'] : [];
  const gain =
    improved.score && answer.score ? creditOf(improved.score) - creditOf(answer.score) : 0;
  const isRefused = improved.thumb === 'down' || userPrefers(answer, improved);
  if (isRefused || !improved.whole || gain < 0 || improved.score?.correct === false) return person;
  const isMended = Boolean(answer.faults?.length) && improved.faults?.length === 0;
  return [
    ...person,
    ...(isMended ? ['check' as const] : []),
    ...(gain > 0 ? ['scorer' as const] : []),
  ];
}

function isGood({ thumb, score, whole }: Candidate): boolean | null {
  if (thumb) return thumb === 'up';
  // A right answer that breaks off would teach the model to break off.
  return score?.correct && !whole ? null : (score?.correct ?? null);
}

// A row keeps the words of each finding, and not the name of its check.
const FAULT_OF_FORM = /^The (?:prompt asks for|glossary has|house rules forbid) /m;
const UNWANTED = /(?<=(?:a reply without|house rules forbid|" for) ")[^"]+/g;

/** Takes back any word for a revision that rests on its form, unless it keeps the content too. */
export function withoutFormOnlyPreference(row: Row): Row {
  const { prompt, answer, improved, critique, known, betterBy } = row;
  const isOnForm = (voucher: PreferenceSource): boolean =>
    voucher === 'check'
      ? FAULT_OF_FORM.test(critique)
      : voucher === 'scorer' && known?.scorer === 'constraints';
  if (improved === null || !betterBy.some(isOnForm)) return row;
  const fidelity = fidelityOf(answer, improved, {
    question: prompt.at(-1)!.content,
    forbidden: critique.match(UNWANTED) ?? [],
    mustGrow: improved.length > answer.length,
  });
  return fidelity === 'kept' ? row : { ...row, betterBy: betterBy.filter((one) => !isOnForm(one)) };
}
