import { Fault } from '../../../engine/fault.ts';
import type { GenerateRequest, Generation, Token } from '../../../engine/model.ts';
import { DEFAULT_SAMPLING } from '../../../reflection/settings.ts';
import { versionsOf } from '../../../reflection/trace.ts';
import { storyPrompt } from './prompts.ts';
import {
  idsOf,
  recordReply,
  timed,
  timeDecoding,
  type PeerRuntime,
  type Row,
  type TimedModel,
  type Trial,
} from './timing.ts';

const QUOTED_CHARACTERS = 80;

/** Compares our decoding, with token records, with another runtime's. */
export function decodeBeside(name: string, peer: PeerRuntime): Row {
  return {
    name,
    unit: 'ms a token',
    async prepare(model, { context, tokens }) {
      const prompt = await storyPrompt(model, context);
      let [written, theirs] = [tokens, ''];
      const ours = async (): Promise<Trial> => {
        const request = { prompt: prompt.ids, maxTokens: tokens };
        const { msPerToken: ms, generation } = await timeDecoding(model, request);
        written = generation.tokens.length;
        return { ms, output: generation.text };
      };
      const baseline = async (): Promise<Trial> => {
        const { msPerToken: ms, output } = await peer.write(prompt, written);
        return { ms, output: (theirs = output) };
      };
      return {
        matches: [{ ours, baseline }],
        mustAgree: false,
        describe() {
          const work = `${written} tokens after ${prompt.ids.length}, beside ${peer.name}`;
          return `${work}, which wrote ${JSON.stringify(theirs.slice(0, QUOTED_CHARACTERS))}`;
        },
      };
    },
  };
}

/** Treats a model on another of the app's engines as the baseline. */
export function asPeerRuntime(name: string, model: TimedModel): PeerRuntime {
  return {
    name,
    async write({ text }, maxTokens) {
      const request = { prompt: text, maxTokens, records: false };
      const { msPerToken, generation } = await timeDecoding(model, request);
      return { msPerToken, output: generation.text };
    },
  };
}

const BATCH_SEEDS = [1, 2, 3, 4];
const BATCH_PROMPT_TOKENS = 96;

export const batch: Row = {
  name: 'batch',
  unit: 'ms',
  async prepare(model, { tokens: maxTokens }) {
    const { ids: prompt } = await storyPrompt(model, BATCH_PROMPT_TOKENS);
    const draw = async (seed: number): Promise<Generation> => {
      const request = { prompt, maxTokens, sampling: DEFAULT_SAMPLING, seed };
      return (await model.generate({ ...request, guess: false }))[0];
    };
    let written = 0;
    const together = async (): Promise<string> => idsOf(await Promise.all(BATCH_SEEDS.map(draw)));
    const oneByOne = async (): Promise<string> => {
      const samples: Generation[] = [];
      for (const seed of BATCH_SEEDS) samples.push(await draw(seed));
      written = samples.flatMap(({ tokens }) => tokens).length;
      return idsOf(samples);
    };
    return {
      matches: [{ ours: () => timed(together), baseline: () => timed(oneByOne) }],
      mustAgree: true,
      describe: () =>
        `${BATCH_SEEDS.length} seeded samples, ${written} tokens in all, after a cached prompt of ${prompt.length}`,
    };
  },
};

const EXCHANGE_TOKENS = 300;
const DRAFT_TOKENS = 32;

export const prefix: Row = {
  name: 'prefix',
  unit: 'ms',
  async prepare(model) {
    const { messages, ids } = await storyPrompt(model, EXCHANGE_TOKENS - DRAFT_TOKENS);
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

/** Shorter n-grams recur in any two texts on one subject. */
const NGRAM = 4;

/** The share of `ids` that lie in a 4-gram which `source` also contains. */
export function repeatedShare(ids: number[], source: number[]): number {
  const ngramsOf = (all: number[]): string[] =>
    all.slice(NGRAM - 1).map((_, at) => all.slice(at, at + NGRAM).join());
  const known = new Set(ngramsOf(source));
  const repeated = ids.map(() => false);
  ngramsOf(ids).forEach((ngram, at) => known.has(ngram) && repeated.fill(true, at, at + NGRAM));
  return repeated.filter(Boolean).length / Math.max(1, ids.length);
}

// SmolLM2-135M's revision of this mostly repeats its draft. A word-for-word copy would flatter us.
const REVISE_QUESTION = 'Describe how to make a cup of tea.';
const REVISE_MAX_TOKENS = 128;

export const revise: Row = {
  name: 'revise',
  unit: 'ms',
  async prepare(model) {
    const { request, draft, revision } = await recordRevision(model);
    const write = (guess: GenerateRequest['guess']): Promise<Trial> =>
      timed(async () => idsOf(await model.generate({ ...request, guess })));
    const ids = (tokens: Token[]): number[] => tokens.map(({ id }) => id);
    const percent = Math.round(100 * repeatedShare(ids(revision), ids(draft)));
    return {
      matches: [{ ours: () => write(request.guess), baseline: () => write(false) }],
      // Recording the reply did the same work, and left its prompt in the cache.
      warmUp: async () => {},
      mustAgree: true,
      describe: () =>
        `a revision of ${revision.length} tokens, ${percent}% of which repeat its draft of ${draft.length}`,
    };
  },
};

async function recordRevision(
  model: TimedModel,
): Promise<{ request: GenerateRequest; draft: Token[]; revision: Token[] }> {
  // A critic that finds nothing wrong asks for no revision, but Rounds always does.
  for (const strategy of ['critique', 'rounds']) {
    const { trace, requests } = await recordReply(model, {
      strategy,
      messages: [{ role: 'user', content: REVISE_QUESTION }],
      maxTokens: REVISE_MAX_TOKENS,
    });
    if (!requests.revise) continue;
    const [draft, revision] = versionsOf(trace);
    return { request: requests.revise, draft: draft.tokens, revision: revision.tokens };
  }
  throw new Fault('unsupported-model', 'The model wrote no revision. Choose another.');
}
