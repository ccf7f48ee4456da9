import { GREEDY } from '../../../engine/model.ts';
import { markAmong, type Protocol } from '../protocol.ts';

const NUMBER = /-?\$?\d[\d,]*(?:\.\d+)?/g;

export const mathsProtocol: Protocol = {
  id: 'maths',
  scoring: 'the last number in the continuation',
  ask: ({ input }) =>
    `Solve this problem.\n\n${input}\nEnd your reply with the answer as a number.`,
  opening: '\nLet us think step by step.\n',
  attach: (words) => ` ${words}`,
  released: ' Wait, ',
  answerNow: ' So the final answer is',
  stops: ['</s>', '<|im_end|>'],
  maxTokens: 256,
  sampling: GREEDY,
  // A base model goes on to invent the next problem, which is no part of its attempt.
  attempt: { lead: '', stops: ['\nSolve this', '\nQuestion', '\nProblem', '\nExample', '\n\n\n'] },

  readAttempt(text) {
    const closing = /\n####.*/.exec(text);
    if (!closing) return { chain: text.trimEnd(), marked: text };
    const { index, 0: line } = closing;
    return { chain: text.slice(0, index), marked: text.slice(0, index + line.length) };
  },

  mark: async (continuation, { target, wrong }) =>
    markAmong(lastNumber(continuation), target.map(lastNumber), lastNumber(wrong?.answer ?? '')),
};

/** As text, as in the paper: 18.00 is not 18. */
function lastNumber(text: string): string {
  return (text.match(NUMBER)?.at(-1) ?? '').replace(/[$,]/g, '');
}
