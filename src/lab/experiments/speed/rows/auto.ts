import { fullText, versionsOf } from '../../../../reflection/trace.ts';
import type { Trial } from '../interleave.ts';
import { EVERYDAY_PROMPTS } from '../prompts.ts';
import type { Row } from '../row.ts';
import { soundReply, timed } from '../timing.ts';

const WARM_UP = 'What is 6 times 7?';

export const auto: Row = {
  name: 'auto',
  unit: 'ms',
  async prepare(model) {
    const fired = new Set<string>();
    const answer = async (strategy: 'auto' | 'none', content: string): Promise<Trial> => {
      await model.forget();
      return timed(async () => {
        const messages = [{ role: 'user' as const, content }];
        const trace = await soundReply(model, { strategy, messages });
        if (strategy === 'auto' && trace.gate?.fired) fired.add(content);
        return fullText(versionsOf(trace)[0]);
      });
    };
    return {
      matches: EVERYDAY_PROMPTS.map((prompt) => ({
        ours: () => answer('auto', prompt),
        baseline: () => answer('none', prompt),
      })),
      warmUp: () => answer('auto', WARM_UP).then(() => fired.clear()),
      mustAgree: true,
      describe: () =>
        `${EVERYDAY_PROMPTS.length} everyday prompts, each from a cold cache; Auto reflected on ${fired.size}`,
    };
  },
};
