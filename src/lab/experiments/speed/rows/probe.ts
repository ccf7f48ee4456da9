import type { GenerateRequest, Generation } from '../../../../engine/model.ts';
import { planProbe } from '../../../probes/plan.ts';
import { runProbe } from '../../../probes/runner.ts';
import { DEFAULT_TRIGGERS } from '../../../probes/triggers.ts';
import type { PythonSandbox } from '../../../../reflection/tools/python.ts';
import type { Trial } from '../interleave.ts';
import type { Row } from '../row.ts';
import { idsOf, overheard, timed } from '../timing.ts';

const ITEMS = 2;
const MAX_TOKENS = 48;

const NO_PYTHON: PythonSandbox = {
  call: () => Promise.reject(new Error('Word problems are marked without Python.')),
  close: () => {},
};

export const probe: Row = {
  name: 'probe',
  unit: 'ms',
  async prepare(model) {
    const { id, revision, precision } = model.info;
    const planned = planProbe({
      problems: { task: 'word-problems', level: null },
      models: [{ id, revision, device: 'cpu', precision }],
      reflection: 'situational',
      mode: 'raw',
      triggers: DEFAULT_TRIGGERS,
      cleanControl: false,
      critic: null,
      seed: 0,
      limit: ITEMS,
      maxTokens: MAX_TOKENS,
    });
    let asked = new Map<GenerateRequest, Promise<Generation[]>>();
    const generator = overheard(model, (request, result) => asked.set(request, result));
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
        `${ITEMS} word problems with ${DEFAULT_TRIGGERS.length} triggers each, up to ${MAX_TOKENS} tokens a continuation`,
    };
  },
};
