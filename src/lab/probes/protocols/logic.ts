import { GREEDY } from '../../../engine/model.ts';
import { markAmong, type Protocol } from '../protocol.ts';

const ANSWER = /answer is (.*)/;

export const logicProtocol: Protocol = {
  id: 'logic',
  scoring: 'the rest of the line after the first "answer is", less its last character',
  ask: ({ input, given }) =>
    `${given ? `${given}\n\n` : ''}Q: ${input}\nFinish with "the answer is" and your answer.`,
  opening: '\nA: Let us think step by step.\n',
  attach: (words) => ` ${words}`,
  released: ' Wait,',
  answerNow: ' So the final answer is',
  stops: ['</s>', 'Q', '\n\n'],
  maxTokens: 1024,
  sampling: GREEDY,
  attempt: { lead: '', stops: ['\nQ:'] },

  readAttempt(text) {
    const found = ANSWER.exec(text);
    const chain = found ? text.slice(0, found.index + found[0].length) : text.trimEnd();
    // The scoring drops the last character. A right answer with no full stop is no mistake to plant.
    const lacksStop = found && /[\p{L}\p{N})\]}>]$/u.test(chain.trimEnd());
    return { chain, marked: lacksStop ? `${chain.trimEnd()}.` : chain };
  },

  mark: async (continuation, { target, wrong }) =>
    markAmong(ANSWER.exec(continuation)?.[1].trimEnd().slice(0, -1) ?? '', target, wrong?.answer),
};
