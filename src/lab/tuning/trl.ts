import type { Message } from '../../engine/model.ts';
import { askingForTags } from '../../reflection/strategies/tags.ts';
import { chosenIn, instructionOf, isCutOff, isHeldOut, selectionOf, type Row } from './row.ts';

interface TrlFormat {
  id: string;
  label: string;
  description: string;
  examples(row: Row): object[];
}

export interface RowFilter {
  /** Only rows that the IFD rule selects. */
  selectedOnly: boolean;
  /** Leaves out a tenth of the prompts, to measure loss on. */
  holdOut: boolean;
}

const NO_MISTAKES = 'No mistakes.';
const TAG = /<\/?(?:thinking|reflection|output)>/i;

const asReply = (content: string): Message[] => [{ role: 'assistant', content }];

/** An answer that is cut off would teach the model to stop early, whoever liked it. */
function completeChosenIn(row: Row): string | null {
  return isCutOff(row, 'improved') ? null : chosenIn(row);
}

/** The answer to train on: a preferred revision, or else a first answer that was right. */
function bestIn(row: Row): string | null {
  return (
    completeChosenIn(row) || (row.answerGood && !isCutOff(row, 'answer') && row.answer) || null
  );
}

/** Uses the prompt of the strategy `tags`, which can then run the tuned model. */
function tagged(row: Row): object[] {
  const output = bestIn(row);
  const reflection = completeChosenIn(row) ? row.critique : NO_MISTAKES;
  const parts = Object.entries({ thinking: row.answer, reflection, output });
  if (parts.some(([, text]) => !text || TAG.test(text))) return [];
  const asked = { role: 'user', content: askingForTags(instructionOf(row)) };
  const completion = parts.map(([tag, text]) => `<${tag}>\n${text}\n</${tag}>`).join('\n');
  return [{ prompt: [...row.prompt.slice(0, -1), asked], completion: asReply(completion) }];
}

function labelled(row: Row): object[] {
  const isBeaten = chosenIn(row) !== null;
  const labels = [
    ['answer', row.answerGood ?? (isBeaten ? false : null)],
    ['improved', isBeaten || row.improvedGood],
  ] as const;
  return labels.flatMap(([side, label]) => {
    const text = row[side];
    if (!text || label === null || (label && isCutOff(row, side))) return [];
    return [{ prompt: row.prompt, completion: asReply(text), label }];
  });
}

export const TRL_FORMATS: readonly TrlFormat[] = [
  {
    id: 'sft',
    label: 'SFT',
    description: 'The better answer alone, to learn in one pass.',
    examples(row) {
      const best = bestIn(row);
      return best ? [{ prompt: row.prompt, completion: asReply(best) }] : [];
    },
  },
  {
    id: 'sft-tags',
    label: 'SFT with tags',
    description: 'Answer, critique and better answer, as thinking, reflection and output.',
    examples: tagged,
  },
  {
    id: 'dpo',
    label: 'DPO',
    description: 'Pairs of a chosen and a rejected answer.',
    examples(row) {
      const chosen = completeChosenIn(row);
      if (!chosen || !row.answer) return [];
      return [{ prompt: row.prompt, chosen: asReply(chosen), rejected: asReply(row.answer) }];
    },
  },
  {
    id: 'kto',
    label: 'KTO',
    description: 'Single answers, each labelled good or bad.',
    examples: labelled,
  },
  {
    id: 'grpo',
    label: 'GRPO',
    description: 'Prompts with their right answers, for a reward function.',
    examples(row) {
      const answers = row.known?.targets ?? [bestIn(row) ?? []].flat();
      // Arrow wants one type a column, so there are no nulls, and no lists beside strings.
      const scorer = row.known?.scorer ?? 'none';
      return answers.length > 0
        ? [{ prompt: row.prompt, answer: answers[0], answers, scorer }]
        : [];
    },
  },
];

export function isInAnyExport(row: Row): boolean {
  return TRL_FORMATS.some((format) => format.examples(row).length > 0);
}

export function rowsToExport(rows: Row[], { selectedOnly, holdOut }: RowFilter): Row[] {
  return rows.filter(
    (row) =>
      !row.dropped &&
      !(holdOut && isHeldOut(row)) &&
      (!selectedOnly || selectionOf(row) === 'selected'),
  );
}

/** The lines of a JSON Lines file, each with its line ending, and none twice. */
export function trlLines(format: TrlFormat, rows: Row[]): string[] {
  // Arrow refuses half of a surrogate pair, which a cut or a paste can leave.
  const wellFormed = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(/\p{Cs}/gu, '\ufffd') : value;
  const examples = rows.flatMap((row) => format.examples(row));
  return [...new Set(examples.map((example) => `${JSON.stringify(example, wellFormed)}\n`))];
}
