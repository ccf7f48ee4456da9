import type { Choice } from '../../shared/choice.ts';
import type { Backend, BackendPlan, PassRow } from '../backend.ts';
import { encodeAgenda, mostAgendaBytes } from './agenda.ts';
import { Gpu } from './device.ts';
import { NetworkBuilder } from './network.ts';
import { quadsIn } from './packing.ts';
import { Pages } from './pages.ts';
import { Reducer } from './reducer.ts';
import { STRIPE_BYTES, STRIPES } from './shaders/reducer.ts';

/** Rows of logits that are held at once. Only the scoring of a long text takes several rounds. */
const MOST_ROUND_DRAWS = 64;

/** Runs a converted checkpoint in WGSL. docs/webgpu.md has the design. */
export async function createGpuBackend(device: GPUDevice, plan: BackendPlan): Promise<Backend> {
  const gpu = new Gpu(device);
  const { shape } = plan.weights;
  const rowLength = 4 * quadsIn(shape.vocabulary);
  const fitting = Math.floor(gpu.mostBytes / Math.max(4 * rowLength, STRIPES * STRIPE_BYTES));
  const round = Math.max(1, Math.min(MOST_ROUND_DRAWS, plan.passTokens, fitting));
  const { agenda, logits, builder } = await gpu.checked(() => {
    const agenda = gpu.buffer(mostAgendaBytes(plan.passTokens, plan.contextLength));
    const logits = gpu.buffer(4 * round * rowLength);
    return { agenda, logits, builder: new NetworkBuilder(gpu, plan, agenda) };
  });
  const vocabulary = Math.min(plan.vocabulary, shape.vocabulary);
  const [{ embed, layers, head }, reducer] = await Promise.all([
    builder.build(logits),
    Reducer.create(gpu, { type: 'float32', vocabulary, draws: round, agenda, logits }),
  ]);
  const cacheUsers = layers.map(({ cached }) => cached);
  const pages = await gpu.checked(() => new Pages(gpu, shape, cacheUsers));
  const body = [...embed, ...layers.flatMap(({ cached, rest }) => [...cached, ...rest])];

  async function run(rows: PassRow[]): Promise<Choice[][]> {
    let tokens = 0;
    const wanted = rows.flatMap(({ ids, draws }) => {
      tokens += ids.length;
      return draws.map((draw, at) => ({ draw, token: tokens - draws.length + at }));
    });
    const choices: Choice[] = [];
    do {
      const draws = wanted
        .slice(choices.length, choices.length + round)
        .map((each, at) => ({ ...each, row: at * rowLength }));
      const record = (pass: GPUComputePassEncoder): void => {
        if (choices.length === 0) for (const step of body) step.dispatch(pass, tokens);
        if (draws.length > 0) for (const step of head) step.dispatch(pass, draws.length);
      };
      choices.push(...(await reducer.choose(draws, (asked) => encodeAgenda(rows, asked), record)));
    } while (choices.length < wanted.length);
    return rows.map(({ draws }) => choices.splice(0, draws.length));
  }

  return {
    run,
    reserve: (count) => pages.reserve(count),
    copyPage: (from, to) => pages.copy(from, to),
  };
}
