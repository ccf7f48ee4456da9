import { measure, type Measurement } from '../../../src/lab/speed/measure.ts';
import { measurePace, type Pace } from '../../../src/lab/speed/pace.ts';
import type { Row, TimedModel } from '../../../src/lab/speed/row.ts';
import { auto } from '../../../src/lab/speed/rows/auto.ts';
import { batch } from '../../../src/lab/speed/rows/batch.ts';
import { decodeBeside } from '../../../src/lab/speed/rows/decode.ts';
import { entropy } from '../../../src/lab/speed/rows/entropy.ts';
import { prefix } from '../../../src/lab/speed/rows/prefix.ts';
import { probe } from '../../../src/lab/speed/rows/probe.ts';
import { revise } from '../../../src/lab/speed/rows/revise.ts';
import { detectDevice, type DeviceProfile } from '../../../src/models/device.ts';
import { ModelPool } from '../../../src/models/pool.ts';
import type { ModelSpec } from '../../../src/engine/spec.ts';
import { StockModel } from '../../../src/models/stock-model.ts';
import type { ModelInfo, Token } from '../../../src/engine/model.ts';
import { SIZE, type RowName } from '../plan.ts';
import { loadPeer } from './peer.ts';

const pool = new ModelPool();
let spec: ModelSpec;
let model: TimedModel;
let rivals = new AbortController();

/** What the command drives. */
const api = {
  detectDevice: (): Promise<DeviceProfile> => detectDevice(),

  async load(wanted: ModelSpec): Promise<ModelInfo> {
    spec = wanted;
    model = await pool.acquire(spec);
    return model.info;
  },

  /** A rival stays loaded until the next row, so that the command can see whether it idles. */
  async measure(name: RowName, rounds: number, gguf: string): Promise<Measurement> {
    rivals.abort();
    rivals = new AbortController();
    return measure(await rowOf(name, gguf, rivals.signal), { model, size: SIZE, rounds });
  },

  pace: (): Promise<Pace> => measurePace({ model, size: { context: 128, tokens: 16 }, rounds: 3 }),

  score: async (prompt: string, ids: number[]): Promise<Token[]> =>
    (await model.score(prompt, ids)).tokens,
};

async function rowOf(name: RowName, gguf: string, signal: AbortSignal): Promise<Row> {
  if (name === 'decode') return decodeBeside(name, await StockModel.load(spec, signal));
  if (name === 'peer') return decodeBeside(name, await loadPeer(gguf, spec.device, signal));
  return { entropy, prefix, batch, revise, auto, probe }[name];
}

declare global {
  var bench: typeof api;
}

globalThis.bench = api;
