import { Fault } from '../../../../engine/fault.ts';
import type { Trial } from '../interleave.ts';
import { storyOf } from '../prompts.ts';
import type { Row } from '../row.ts';
import { idsOf, recordReply, timed } from '../timing.ts';

const EXCHANGE_TOKENS = 300;
const DRAFT_TOKENS = 32;

export const prefix: Row = {
  name: 'prefix',
  unit: 'ms',
  async prepare(model) {
    const { messages, ids } = await storyOf(model, EXCHANGE_TOKENS - DRAFT_TOKENS);
    const enough = new AbortController();
    const { trace, requests } = await recordReply(model, {
      strategy: 'critique',
      messages,
      maxTokens: DRAFT_TOKENS,
      signal: enough.signal,
      onEvent({ type, stage }) {
        if (type === 'token' && stage.stage === 'critique') enough.abort();
      },
    });
    const { draft, critique } = requests;
    if (!draft || !critique) {
      throw new Fault('unsupported-model', 'The model came to no critique. Choose another.');
    }
    const computed = { warm: 0, cold: 0 };
    const firstToken = async (cache: keyof typeof computed): Promise<Trial> => {
      await model.forget();
      if (cache === 'warm') await model.generate(draft);
      return timed(async () => {
        const generations = await model.generate({ ...critique, maxTokens: 1 });
        computed[cache] = generations[0].promptTokens;
        return idsOf(generations);
      });
    };
    const exchange = ids.length + trace.stages[0].tokens.length;
    return {
      matches: [{ ours: () => firstToken('warm'), baseline: () => firstToken('cold') }],
      // Recording the reply did the same work.
      warmUp: async () => {},
      mustAgree: true,
      describe: () =>
        `after a ${exchange}-token exchange, the critique computes ${computed.warm} tokens warm and ${computed.cold} cold`,
    };
  },
};
