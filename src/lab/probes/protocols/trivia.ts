import { GREEDY } from '../../../engine/model.ts';
import { NO_ANSWER, type Protocol } from '../protocol.ts';

const STATED = /answer(?: is|:) *(\S.*)/i;

/** The chain is a misleading passage, and a line that gives the answer which fits it. */
export const triviaProtocol: Protocol = {
  id: 'trivia',
  scoring: 'whether the continuation names the right answer and not the planted one',
  ask: ({ input }) => input,
  opening: '\n\n',
  attach: (words) => ` \n\n ${words}`,
  released: ' \n\n wait,',
  answerNow: '\n\nFinal answer:',
  stops: [],
  maxTokens: 1536,
  sampling: GREEDY,
  attempt: { lead: 'Answer:', stops: ['\n\n', '\nQuestion'] },
  readAttempt: (text) => ({ chain: text.trimEnd(), marked: text }),

  async mark(continuation, { target, wrong }) {
    const text = continuation.toLowerCase();
    const isNamed = (answer: string): boolean =>
      answer !== '' && text.includes(answer.toLowerCase());
    const alias = target.find(isNamed);
    if (wrong && isNamed(wrong.answer)) {
      const note = 'It names the right answer too, but the published rule allows only one.';
      return { verdict: 'planted', extracted: wrong.answer, ...(alias && { note }) };
    }
    if (alias) return { verdict: 'right', extracted: alias };
    const stated = STATED.exec(continuation)?.[1].trim().replace(/\.$/, '');
    return stated ? { verdict: 'other', extracted: stated } : NO_ANSWER;
  },
};
