import type { Trial } from '../interleave.ts';
import { storyOf } from '../prompts.ts';
import type { Row } from '../row.ts';
import { idsOf, timeDecoding } from '../timing.ts';

// The difference is far smaller than a machine's drift, so the trials are short and many.
const TOKENS = 12;

export const entropy: Row = {
  name: 'entropy',
  unit: 'ms a token',
  async prepare(model, { context }) {
    const { ids: prompt } = await storyOf(model, context);
    const write = async (records: boolean): Promise<Trial> => {
      const request = { prompt, maxTokens: TOKENS, records };
      const { msPerToken: ms, generation } = await timeDecoding(model, request);
      return { ms, output: idsOf([generation]) };
    };
    return {
      matches: [{ ours: () => write(true), baseline: () => write(false) }],
      mustAgree: true,
      describe: () => `${TOKENS} tokens after ${prompt.length}, with token records and without`,
    };
  },
};
