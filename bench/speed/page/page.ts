import { detectDevice } from '../../../src/engine/hosts/browser/device.ts';
import { addFolder } from '../../../src/engine/hosts/browser/stored-models.ts';
import { loadModel } from '../../../src/engine/load-model.ts';
import type { ModelInfo } from '../../../src/engine/model.ts';
import type { ModelSpec } from '../../../src/engine/spec.ts';
import { measure, type Measurement } from '../../../src/lab/experiments/speed/measure.ts';
import { storyPrompt } from '../../../src/lab/experiments/speed/prompts.ts';
import { batch, prefix, revise } from '../../../src/lab/experiments/speed/rows.ts';
import {
  timeFromCold,
  type TimedModel,
  type Timing,
} from '../../../src/lab/experiments/speed/timing.ts';
import { SIZE, type OwnRowName } from '../plan.ts';
import { peer } from './peer.ts';
import { auto, entropy, probe } from './rows.ts';

const ROWS = { entropy, prefix, batch, revise, auto, probe };

let model: TimedModel;

/** What the command drives. */
const api = {
  detectDevice,
  addFolder,
  peer,

  async load(spec: ModelSpec): Promise<ModelInfo> {
    model = await loadModel(spec);
    return model.info;
  },

  measure: (name: OwnRowName, rounds: number): Promise<Measurement> =>
    measure(ROWS[name], { model, size: SIZE, rounds }),

  story: async (tokens: number): Promise<string> => (await storyPrompt(model, tokens)).text,

  async firstToken(spec: ModelSpec, prompt: string): Promise<void> {
    await api.load(spec);
    await model.generate({ prompt, maxTokens: 1 });
  },

  time: (prompt: string, tokens: number): Promise<Timing> => timeFromCold(model, prompt, tokens),
};

declare global {
  var bench: typeof api;
}

globalThis.bench = api;
