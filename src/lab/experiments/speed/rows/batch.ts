import type { Generation } from '../../../../engine/model.ts';
import { DEFAULT_SAMPLING } from '../../../../reflection/settings.ts';
import { storyOf } from '../prompts.ts';
import type { Row } from '../row.ts';
import { idsOf, timed } from '../timing.ts';

const SEEDS = [1, 2, 3, 4];
const PROMPT_TOKENS = 96;

export const batch: Row = {
  name: 'batch',
  unit: 'ms',
  async prepare(model, { tokens: maxTokens }) {
    const { ids: prompt } = await storyOf(model, PROMPT_TOKENS);
    const draw = async (seed: number): Promise<Generation> => {
      const request = { prompt, maxTokens, sampling: DEFAULT_SAMPLING, seed };
      return (await model.generate({ ...request, guess: false }))[0];
    };
    let written = 0;
    const together = async (): Promise<string> => idsOf(await Promise.all(SEEDS.map(draw)));
    const oneByOne = async (): Promise<string> => {
      const samples: Generation[] = [];
      for (const seed of SEEDS) samples.push(await draw(seed));
      written = samples.flatMap(({ tokens }) => tokens).length;
      return idsOf(samples);
    };
    return {
      matches: [{ ours: () => timed(together), baseline: () => timed(oneByOne) }],
      mustAgree: true,
      describe: () =>
        `${SEEDS.length} seeded samples, ${written} tokens in all, after a cached prompt of ${prompt.length}`,
    };
  },
};
