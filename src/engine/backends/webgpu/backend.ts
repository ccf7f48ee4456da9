import type { Architecture } from '../../convert/architecture.ts';
import type { Choice } from '../../runtime/choice.ts';
import type { Backend, BackendPlan, PassRow } from '../backend.ts';
import { encodeAgenda, mostAgendaBytes } from './agenda.ts';
import { Gpu } from './device.ts';
import { NetworkBuilder } from './network.ts';
import { quadsIn } from './packing.ts';
import { Pages } from './pages.ts';
import { Reducer } from './reducer.ts';
import { STRIPE_BYTES, STRIPES } from './shaders/reducer.ts';
import type { Work } from './step.ts';

/** Rows of logits that are held at once. Only the scoring of a long text takes several rounds. */
const MAX_ROUND_DRAWS = 64;
// A driver resets a GPU that spends seconds on one submit, as a slow one would on a chunk of a prompt.
const MAX_SUBMIT_PRODUCTS = 2 ** 32;

/** Runs a converted checkpoint in WGSL. docs/webgpu.md has the design. */
export async function createGpuBackend(
  device: GPUDevice,
  plan: BackendPlan,
  mostProducts = MAX_SUBMIT_PRODUCTS,
): Promise<Backend> {
  const gpu = new Gpu(device);
  const { shape } = plan.weights;
  const rowLength = 4 * quadsIn(shape.vocabulary);
  const fitting = Math.floor(gpu.mostBytes / Math.max(4 * rowLength, STRIPES * STRIPE_BYTES));
  const round = Math.max(1, Math.min(MAX_ROUND_DRAWS, plan.passTokens, fitting));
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
  const body = layers.map(({ cached, rest }) => [...cached, ...rest]);

  function submitsFor(rows: PassRow[], tokens: number): Work[][] {
    const layersEach = Math.max(1, Math.floor(mostProducts / layerProducts(shape, rows)));
    const submits: Work[][] = [[[embed, tokens]]];
    body.forEach((steps, layer) => {
      if (layer > 0 && layer % layersEach === 0) submits.push([]);
      submits.at(-1)!.push([steps, tokens]);
    });
    return submits;
  }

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
      const submits = choices.length === 0 ? submitsFor(rows, tokens) : [[]];
      submits.at(-1)!.push([head, draws.length]);
      choices.push(...(await reducer.choose(draws, (asked) => encodeAgenda(rows, asked), submits)));
    } while (choices.length < wanted.length);
    return rows.map(({ draws }) => choices.splice(0, draws.length));
  }

  return {
    run,
    reserve: (count) => pages.reserve(count),
    copyPage: (from, to) => pages.copy(from, to),
  };
}

/** About how many multiplications one layer takes, in its matrices and its attention. */
function layerProducts(shape: Architecture, rows: PassRow[]): number {
  const { hidden, intermediate, heads, kvHeads, headSize } = shape;
  const weights = hidden * (2 * (heads + kvHeads) * headSize + 3 * intermediate);
  return rows.reduce(
    (sum, { ids, start }) =>
      sum + ids.length * (weights + 2 * heads * headSize * (start + ids.length)),
    0,
  );
}
