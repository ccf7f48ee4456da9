import type { GenerateRequest, Generation } from '../../../src/engine/model.ts';
import { EVERYDAY_PROMPTS, storyPrompt } from '../../../src/lab/experiments/speed/prompts.ts';
import {
  idsOf,
  withRequestListener,
  replyOrThrow,
  timed,
  timeDecoding,
  type Row,
  type Trial,
} from '../../../src/lab/experiments/speed/timing.ts';
import { planProbe } from '../../../src/lab/probes/plan.ts';
import { runProbe } from '../../../src/lab/probes/runner.ts';
import { DEFAULT_TRIGGERS } from '../../../src/lab/probes/triggers.ts';
import type { PythonSandbox } from '../../../src/reflection/tools/python.ts';
import { fullText, versionsOf } from '../../../src/reflection/trace.ts';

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
        const trace = await replyOrThrow(model, { strategy, messages });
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

// The difference is far smaller than a machine's drift, so the trials are short and many.
const ENTROPY_TOKENS = 12;

export const entropy: Row = {
  name: 'entropy',
  unit: 'ms a token',
  async prepare(model, { context }) {
    const { ids: prompt } = await storyPrompt(model, context);
    const write = async (records: boolean): Promise<Trial> => {
      const request = { prompt, maxTokens: ENTROPY_TOKENS, records };
      const { msPerToken: ms, generation } = await timeDecoding(model, request);
      return { ms, output: idsOf([generation]) };
    };
    return {
      matches: [{ ours: () => write(true), baseline: () => write(false) }],
      mustAgree: true,
      describe: () =>
        `${ENTROPY_TOKENS} tokens after ${prompt.length}, with token records and without`,
    };
  },
};

const PROBE_ITEMS = 2;
const PROBE_MAX_TOKENS = 48;

const NO_PYTHON: PythonSandbox = {
  call: () => Promise.reject(new Error('Word problems are marked without Python.')),
  close: () => {},
};

export const probe: Row = {
  name: 'probe',
  unit: 'ms',
  async prepare(model) {
    const { id, revision, device, precision } = model.info;
    const planned = planProbe({
      problems: { task: 'word-problems', level: null },
      models: [{ id, revision, device, precision }],
      reflection: 'situational',
      mode: 'raw',
      triggers: DEFAULT_TRIGGERS,
      cleanControl: false,
      critic: null,
      seed: 0,
      limit: PROBE_ITEMS,
      maxTokens: PROBE_MAX_TOKENS,
    });
    let asked = new Map<GenerateRequest, Promise<Generation[]>>();
    const generator = withRequestListener(model, (request, result) => asked.set(request, result));
    const outputOf = (results: Generation[][]): string => results.map(idsOf).sort().join('\n');

    const runner = async (): Promise<Trial> => {
      asked = new Map();
      await model.forget();
      return timed(async () => {
        await runProbe({
          probe: planned,
          finished: [],
          python: NO_PYTHON,
          loadModels: async () => ({ generator, critic: generator }),
          save: async () => {},
        });
        return outputOf(await Promise.all(asked.values()));
      });
    };
    // The very requests that the runner made, without its marking and its reading of the chain.
    const oneAtATime = (): Promise<Trial> =>
      timed(async () => {
        const results: Generation[][] = [];
        for (const request of asked.keys()) {
          await model.forget();
          results.push(await model.generate(request));
        }
        return outputOf(results);
      });
    return {
      matches: [{ ours: runner, baseline: oneAtATime }],
      warmUp: runner,
      mustAgree: true,
      describe: () =>
        `${PROBE_ITEMS} word problems with ${DEFAULT_TRIGGERS.length} triggers each, up to ${PROBE_MAX_TOKENS} tokens a continuation`,
    };
  },
};
