import type { Protocol } from './protocols.ts';

export const MODES = ['raw', 'trimmed', 'chat'] as const;
/**
 * Plain completion, as published; the same, ended where the model loops or starts another problem;
 * or the chain as the start of the model's turn in a chat.
 */
export type Mode = (typeof MODES)[number];

// How a model that has answered goes on to invent the next problem, which would then be marked.
const RUN_ON = [
  '\n\nWhat is',
  '\nQuestion',
  '\nQ:',
  '\nSolve this',
  '\nProblem',
  '\nExample',
  '\n\n\n',
];

/** A chat has none of its own, since it ends with the model's turn. */
export function stopsOf(mode: Mode, { stops }: Protocol): string[] {
  return { raw: stops, trimmed: [...stops, ...RUN_ON], chat: [] }[mode];
}
