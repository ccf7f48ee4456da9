import type { Trial } from '../interleave.ts';
import { storyOf } from '../prompts.ts';
import type { Rival, Row, TimedModel } from '../row.ts';
import { timeDecoding } from '../timing.ts';

const QUOTED_CHARACTERS = 80;

/** Our decoding, with its token records, beside another runtime's. */
export function decodeBeside(name: string, rival: Rival): Row {
  return {
    name,
    unit: 'ms a token',
    async prepare(model, { context, tokens }) {
      const prompt = await storyOf(model, context);
      let [written, theirs] = [tokens, ''];
      const ours = async (): Promise<Trial> => {
        const request = { prompt: prompt.ids, maxTokens: tokens };
        const { msPerToken: ms, generation } = await timeDecoding(model, request);
        written = generation.tokens.length;
        return { ms, output: generation.text };
      };
      const baseline = async (): Promise<Trial> => {
        const { msPerToken: ms, output } = await rival.write(prompt, written);
        return { ms, output: (theirs = output) };
      };
      return {
        matches: [{ ours, baseline }],
        mustAgree: false,
        describe() {
          const work = `${written} tokens after ${prompt.ids.length}, beside ${rival.name}`;
          return `${work}, which wrote ${JSON.stringify(theirs.slice(0, QUOTED_CHARACTERS))}`;
        },
      };
    },
  };
}

/** A model that runs on another of the app's engines. */
export function asRival(name: string, model: TimedModel): Rival {
  return {
    name,
    async write({ text }, maxTokens) {
      const request = { prompt: text, maxTokens, records: false };
      const { msPerToken, generation } = await timeDecoding(model, request);
      return { msPerToken, output: generation.text };
    },
  };
}
