import { hash32, sha256Hex } from '../../engine/checksum.ts';
import { badInput } from '../../engine/fault.ts';
import type { Message } from '../../engine/model.ts';
import type { ItemSource } from '../runs/run.ts';
import type { ScorerId } from '../tasks/task.ts';

/** Who may say that a revision is better. A model's own opinion does not count. */
export const PREFERENCE_SOURCES = ['person', 'check', 'scorer'] as const;
export type PreferenceSource = (typeof PREFERENCE_SOURCES)[number];

const SIDES = ['answer', 'improved'] as const;
type Side = (typeof SIDES)[number];

/** Ratios of perplexities. Null where a text has only one token. */
export interface Difficulty {
  /** Only the revision has an IFD. The selection rule never needs the original's. */
  ifd?: number | null;
  reverseIfd: number | null;
}

export interface Loss {
  /** The sum of the negative log-probabilities of the tokens. */
  nats: number;
  tokens: number;
}

/**
 * One model's measure of a row's two answers. Both are null if they overflow its context window.
 */
export interface Measure<Value> {
  model: string;
  weights: string;
  /** The row's `fingerprint` at the time, which exposes a row that was edited in its file. */
  of: string;
  answer: Value | null;
  improved: Value | null;
}

export interface Row {
  id: string;
  origin: ItemSource | { kind: 'chat' };
  /** The conversation, ending with the instruction. */
  prompt: Message[];
  answer: string;
  critique: string;
  /** Null where nothing was revised. */
  improved: string | null;
  /** The sources that prefer `improved` to `answer`. */
  betterBy: PreferenceSource[];
  /** A thumb, or else the scorer's verdict. Null where there is neither. */
  answerGood: boolean | null;
  improvedGood: boolean | null;
  /** The `idOf` of each answer that is cut off, so that any edit of its text clears the flag. */
  cutOff?: string[];
  known?: { targets: string[]; scorer: ScorerId };
  dropped?: boolean;
  scores?: Measure<Difficulty>;
  losses?: Measure<Loss>[];
}

type Texts = Pick<Row, 'prompt' | 'answer' | 'improved'>;

/** The limit exists because the screen reads and counts every row after each edit. */
export const MAX_ROWS = 10_000;
const HELD_OUT_ONE_IN = 10;

export function idOf(content: unknown): string {
  return sha256Hex(JSON.stringify(content)).slice(0, 16);
}

export function fingerprint({ prompt, answer, improved }: Texts): string {
  return idOf([turnsOf(prompt), answer, improved]);
}

/** A conversation in a form that does not depend on the order of its keys. */
export function turnsOf(prompt: Message[]): string[][] {
  return prompt.map(({ role, content }) => [role, content]);
}

export function instructionOf({ prompt }: Pick<Row, 'prompt'>): string {
  return prompt.at(-1)!.content;
}

/** The revision, if it may be trained on as the better answer. */
export function chosenIn({ improved, betterBy }: Row): string | null {
  return betterBy.length > 0 ? improved : null;
}

export function isCutOff(row: Row, side: Side): boolean {
  return row.cutOff?.includes(idOf(row[side])) ?? false;
}

/** The split is by prompt, so that two rows about one question never fall on both sides. */
export function isHeldOut({ prompt }: Row): boolean {
  return hash32(JSON.stringify(turnsOf(prompt))) % HELD_OUT_ONE_IN === 0;
}

export function checkRowCount(count: number): void {
  if (count <= MAX_ROWS) return;
  const [asked, limit] = [count, MAX_ROWS].map((each) => each.toLocaleString('en'));
  throw badInput(`That makes ${asked} rows, and a data set holds ${limit}. Use a part of them.`);
}

export interface Edit {
  instruction: string;
  answer: string;
  critique: string;
  improved: string;
}

/**
 * Applies an edit. A changed text loses its scores and what the checks and the scorer said of it.
 * The user's approval stays, since the edit is theirs too, but their thumb down on a rewritten
 * answer goes.
 */
export function applyEdit(row: Row, edit: Edit): Row {
  const [instruction, answer] = [edit.instruction.trim(), edit.answer.trim()];
  if (!instruction) throw badInput('The instruction is empty. Write one, or drop the row.');
  const improved = edit.improved.trim() || null;
  if (improved === answer) throw badInput('The two answers are the same. Change or clear one.');
  const critique = edit.critique.trim();
  const isSameQuestion = instruction === instructionOf(row).trim();
  const keepsAnswer = isSameQuestion && answer === row.answer;
  const keepsImproved = isSameQuestion && improved === row.improved;
  if (keepsAnswer && keepsImproved) return { ...row, critique };
  const { scores, losses, known, ...rest } = row;
  const isSame = { answer: answer === row.answer, improved: improved === row.improved };
  // Only rows from chats have thumbs. The verdict on any other row is a scorer's.
  const thumbKept = (good: boolean | null, side: Side): boolean | null =>
    row.origin.kind === 'chat' && (good || isSame[side]) ? good : null;
  return {
    ...rest,
    ...(isSameQuestion && known && { known }),
    prompt: isSameQuestion
      ? row.prompt
      : [...row.prompt.slice(0, -1), { role: 'user', content: instruction }],
    answer,
    critique,
    improved,
    betterBy: improved ? row.betterBy.filter((source) => source === 'person') : [],
    answerGood: keepsAnswer ? row.answerGood : thumbKept(row.answerGood, 'answer'),
    improvedGood: keepsImproved
      ? row.improvedGood
      : thumbKept(improved ? row.improvedGood : null, 'improved'),
  };
}

/** Records whether the user prefers the revision. Their "no" overrules a check and a scorer. */
export function withUserPreference(row: Row, isBetter: boolean): Row {
  if (!isBetter || row.improved === null) return { ...row, betterBy: [] };
  return { ...row, betterBy: [...new Set(['person' as const, ...row.betterBy])] };
}

// A row is a copy of a reply, and the user may later rate or choose the original. The next three
// functions match by text, so an answer that was rewritten in its row is left as it is.

/** The row once this text has a thumb up (true), a thumb down (false) or none. */
export function withThumb(row: Row, text: string, good: boolean | null): Row {
  if (text === row.answer && good !== row.answerGood) {
    const rated = { ...row, answerGood: good };
    return good ? withUserPreference(rated, false) : rated;
  }
  if (text !== row.improved || good === row.improvedGood) return row;
  const rated = { ...row, improvedGood: good };
  if (good === null) return { ...rated, betterBy: row.betterBy.filter((one) => one !== 'person') };
  return good && row.answerGood ? rated : withUserPreference(rated, good);
}

/** The row once this text has been chosen over the other version. */
export function withChoice(row: Row, text: string): Row {
  if (text === row.answer) return withUserPreference(row, false);
  return text === row.improved && row.improvedGood !== false ? withUserPreference(row, true) : row;
}

/** A stored row, updated with the thumbs of the same row as the chat gives it now. */
export function withChatThumbs(kept: Row, now: Row): Row {
  let row = kept;
  for (const side of SIDES) {
    const [text, good] = [now[side], now[`${side}Good`]];
    // A missing thumb does not clear a verdict that was given in the row's editor.
    if (text !== null && good !== null) row = withThumb(row, text, good);
  }
  return now.cutOff ? { ...row, cutOff: now.cutOff } : row;
}

export const SELECTIONS = {
  selected: 'Selected',
  unrevised: 'No revision to score',
  unscored: 'Not scored yet',
  unscorable: 'Too short or too long to score',
  'no-fall': 'r-IFD did not fall',
  'above-one': 'A score is 1 or more',
};
type Selection = keyof typeof SELECTIONS;

/**
 * The rule of Selective Reflection-Tuning (Li and others, 2024): a rewritten answer is accepted if
 * its r-IFD falls, and the pair is kept if its IFD and r-IFD are both below 1.
 */
export function selectionOf({ improved, scores }: Row): Selection {
  if (improved === null) return 'unrevised';
  if (!scores) return 'unscored';
  const before = scores.answer?.reverseIfd ?? null;
  const { ifd = null, reverseIfd = null } = scores.improved ?? {};
  if (before === null || ifd === null || reverseIfd === null) return 'unscorable';
  if (reverseIfd >= before) return 'no-fall';
  return ifd < 1 && reverseIfd < 1 ? 'selected' : 'above-one';
}

/** The ways to count or list the rows of a data set. */
export const ROW_VIEWS = {
  rows: { label: 'All rows', has: (row: Row) => !row.dropped },
  revised: { label: 'Revised', has: (row: Row) => !row.dropped && row.improved !== null },
  better: {
    label: 'Known to be better',
    has: (row: Row) => !row.dropped && chosenIn(row) !== null,
  },
  unconfirmed: {
    label: 'Revised, not confirmed',
    has: (row: Row) => !row.dropped && row.improved !== null && chosenIn(row) === null,
  },
  scored: { label: 'Scored', has: (row: Row) => !row.dropped && row.scores !== undefined },
  selected: {
    label: 'Selected by IFD',
    has: (row: Row) => !row.dropped && selectionOf(row) === 'selected',
  },
  dropped: { label: 'Dropped', has: (row: Row) => row.dropped === true },
};
export type RowView = keyof typeof ROW_VIEWS;

export function countRows(rows: Row[]): Record<RowView, number> {
  const counts = Object.entries(ROW_VIEWS).map(([view, { has }]) => [
    view,
    rows.filter(has).length,
  ]);
  return Object.fromEntries(counts);
}
