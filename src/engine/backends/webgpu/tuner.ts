// Chooses a device's tiles by timing them on the model's own weights, and holds them to the plain ones.
import { briefly, messageOf } from '../../fault.ts';
import { createRandom } from '../../random.ts';
import { range } from '../../runtime/decoder.ts';
import type { Choice } from '../../runtime/sampler.ts';
import { pagesFor, type PassRow } from '../backend.ts';
import type { Passes } from './passes.ts';
import { MAX_UNTILED_ROWS, type Dispatch } from './steps.ts';
import { candidatesOn, PLAIN_TILES, type Tiles, type Tuning } from './tiles.ts';

export interface TileTime<Kernel extends keyof Tiles = keyof Tiles> {
  tile: Tiles[Kernel];
  ms: number;
}

/** For each kernel. No further tile is tried once this has passed. */
const BUDGET_MS = 2500;
// A shorter time would be mostly the wait for its report.
const MIN_TIMED_MS = 25;
const MAX_REPEATS = 64;
const TIMED_TOKENS = { matvec: 1, matmul: 256 };
// One token is timed on more weights than any cache holds, and a chunk on about a layer of a large model.
const TIMED_BYTES = { matvec: 2 ** 29, matmul: 2 ** 25 };
/** A tiled pass, and then one of each other width. */
const TRIAL_PASSES = [MAX_UNTILED_ROWS + 1, 1, 2, 4, 8];
// In nats and bits, at any position. Float16 moved those of SmolLM2-135M and SmolLM3-3B by up to 0.03.
const TOLERANCE = { exact: 0.02, rounded: 0.25 };

/** Call it before any sequence is opened, since it writes to the first pages of the cache. */
export async function tune(passes: Passes): Promise<Tuning> {
  try {
    const fastest = async <Kernel extends keyof Tiles>(kernel: Kernel): Promise<Tiles[Kernel]> =>
      (await timeTiles(passes, kernel, BUDGET_MS)).sort((a, b) => a.ms - b.ms)[0].tile;
    // This comes first, so that the tiles are timed on real activations.
    const expected = await runTrial(passes, PLAIN_TILES, [TRIAL_PASSES.reduce((a, b) => a + b)]);
    const tiles = { matvec: await fastest('matvec'), matmul: await fastest('matmul') };
    const found = await runTrial(passes, tiles, TRIAL_PASSES);
    if (agree(found, expected, passes.plan.isExact)) return { tiles };
    return { tiles: PLAIN_TILES, failure: 'They computed wrong results.' };
  } catch (error) {
    const cause = briefly(messageOf(error));
    return { tiles: PLAIN_TILES, failure: `The driver refused them (${cause}).` };
  }
}

/** Times the device's candidates for one kernel, on the first of the model's products. */
export async function timeTiles<Kernel extends keyof Tiles>(
  passes: Passes,
  kernel: Kernel,
  budgetMs = Infinity,
): Promise<TileTime<Kernel>[]> {
  const { gpu, plan, dispatches } = passes;
  let bytes = 0;
  const products = dispatches.filter(({ weightBytes }) => {
    const isTimed = weightBytes !== undefined && bytes < TIMED_BYTES[kernel];
    bytes += weightBytes ?? 0;
    return isTimed;
  });
  const row = seededRow(passes, 0, Math.min(TIMED_TOKENS[kernel], plan.passTokens), 1);
  const deadline = performance.now() + budgetMs;
  const times: TileTime<Kernel>[] = [];
  for (const tile of candidatesOn(gpu.device, plan.isExact)[kernel]) {
    const ms = await timeDispatches(passes, products, [row], { ...PLAIN_TILES, [kernel]: tile });
    times.push({ tile, ms });
    if (performance.now() > deadline) break;
  }
  return times;
}

/** The milliseconds that some of a pass's dispatches take together, at the best of two tries. */
export async function timeDispatches(
  passes: Passes,
  dispatches: Dispatch[],
  rows: PassRow[],
  tiles: Tiles,
): Promise<number> {
  const size = passes.sizeOf(rows);
  const steps = await passes.compiler.compile(dispatches, size, tiles);
  const time = (repeats: number): Promise<number> =>
    passes.gpu.checked(async () => {
      passes.upload(rows);
      const began = performance.now();
      await passes.run(
        range(0, repeats).flatMap(() => steps),
        size,
      );
      return (performance.now() - began) / repeats;
    });
  // The first run binds the steps, and wakes the GPU.
  await time(1);
  const once = await time(1);
  const repeats = Math.min(MAX_REPEATS, Math.ceil(MIN_TIMED_MS / once));
  return Math.min(repeats > 1 ? await time(repeats) : once, await time(repeats));
}

/** A part of one seeded sequence in the first pages, with a forced draw at its last positions. */
export function seededRow(
  { plan, cache }: Passes,
  start: number,
  length: number,
  draws: number,
): PassRow {
  const random = createRandom(0);
  const ids = range(0, start + length + 1).map(() => random.int(0, plan.vocabulary - 1));
  const pages = range(0, pagesFor(start + length));
  cache.reserve(pages.length);
  const drawn = ids.slice(ids.length - draws).map((id) => ({ id }));
  return { ids: ids.slice(start, -1), start, pages, draws: drawn };
}

/** Reads the seeded sequence in passes of these lengths. Returns the choices of its last 16 positions. */
async function runTrial(passes: Passes, tiles: Tiles, lengths: number[]): Promise<Choice[]> {
  const choices: Choice[] = [];
  let start = 0;
  for (const length of lengths) {
    const draws = start > 0 ? length : length - MAX_UNTILED_ROWS;
    const pass = await passes.submit([seededRow(passes, start, length, draws)], tiles);
    choices.push(...(await pass.choices)[0]);
    start += length;
  }
  return choices;
}

function agree(found: Choice[], expected: Choice[], isExact: boolean): boolean {
  const tolerance = TOLERANCE[isExact ? 'exact' : 'rounded'];
  return (['logprob', 'entropyBits'] as const).every((measure) =>
    found.every((choice, at) => Math.abs(choice[measure] - expected[at][measure]) <= tolerance),
  );
}
