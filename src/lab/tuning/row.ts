import { hash32, sha256Hex } from '../../engine/checksum.ts';
import { badInput } from '../../engine/fault.ts';
import type { Message } from '../../engine/model.ts';
import type { ItemSource } from '../runs/run.ts';
import type { ScorerId } from '../tasks/task.ts';

/** Who may say that a revision is better. A model's own opinion does not count. */
export const VOUCHERS = ['person', 'check', 'scorer'] as const;
export type Voucher = (typeof VOUCHERS)[number];

export const SIDES = ['answer', 'improved'] as const;
export type Side = (typeof SIDES)[number];

/** Ratios of perplexities. Null where a text has only one token. */
export interface Difficulty {
  /** Of the revision only: the rule never asks for the original's, which would double the work. */
  ifd?: number | null;
  reverseIfd: number | null;
}

export interface Loss {
  /** The sum of the negative log-probabilities of the tokens. */
  nats: number;
  tokens: number;
}

/** What one model made of a row's two answers. Both are null if they overflow its window. */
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
  /** Empty unless one of these said that `improved` is the better answer. */
  betterBy: Voucher[];
  /** A thumb, or else the scorer's mark. Null where there is neither. */
  answerGood: boolean | null;
  improvedGood: boolean | null;
  /** The `idOf` each answer that breaks off, so that the mark lapses however the text is edited. */
  cutOff?: string[];
  known?: { targets: string[]; scorer: ScorerId };
  dropped?: boolean;
  scores?: Measure<Difficulty>;
  losses?: Measure<Loss>[];
}

export type Texts = Pick<Row, 'prompt' | 'answer' | 'improved'>;

/** The screen reads and counts every row after each edit. */
export const MOST_ROWS = 10_000;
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

/** By prompt, so that two rows about one question never fall on both sides. */
export function isHeldOut({ prompt }: Row): boolean {
  return hash32(JSON.stringify(turnsOf(prompt))) % HELD_OUT_ONE_IN === 0;
}

export function checkRowCount(count: number): void {
  if (count <= MOST_ROWS) return;
  const [asked, limit] = [count, MOST_ROWS].map((each) => each.toLocaleString('en'));
  throw badInput(`That makes ${asked} rows, and a data set holds ${limit}. Use a part of them.`);
}

export interface Edit {
  instruction: string;
  answer: string;
  critique: string;
  improved: string;
}

/**
 * What code said or measured about a text goes when that text changes. The person's approval stays,
 * since the edit is theirs too, but a rewritten answer is no longer the one that they turned down.
 */
export function edited(row: Row, edit: Edit): Row {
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
  // Only chats have thumbs. The verdict on any other row is a scorer's mark.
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
    betterBy: improved ? row.betterBy.filter((voucher) => voucher === 'person') : [],
    answerGood: keepsAnswer ? row.answerGood : thumbKept(row.answerGood, 'answer'),
    improvedGood: keepsImproved
      ? row.improvedGood
      : thumbKept(improved ? row.improvedGood : null, 'improved'),
  };
}

/** The person has the last word: their no overrules a check and a scorer. */
export function ruledOn(row: Row, isBetter: boolean): Row {
  if (!isBetter || row.improved === null) return { ...row, betterBy: [] };
  return { ...row, betterBy: [...new Set(['person' as const, ...row.betterBy])] };
}
