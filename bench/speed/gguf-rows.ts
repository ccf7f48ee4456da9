// The rows that compare our engine with wllama and llama.cpp, all on one GGUF file.
import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { printLine, showStatus } from '../../cli/terminal.ts';
import { recordGraph } from '../../src/engine/architectures/decoder.ts';
import { readArchitecture } from '../../src/engine/architectures/families.ts';
import { cacheBytesPerToken } from '../../src/engine/backends/backend.ts';
import { DiskFolder } from '../../src/engine/hosts/node/disk-folder.ts';
import { openGgufModel } from '../../src/engine/weights/open.ts';
import { throughputOf, REST_MS, type Throughput } from '../../src/lab/experiments/speed/measure.ts';
import {
  interleave,
  alternate,
  summariseRounds,
  type Round,
  type Timing,
  type Trial,
} from '../../src/lab/experiments/speed/timing.ts';
import { BENCH_PAGE, inBrowser } from './browser.ts';
import { announce, type ReportRow } from './own-rows.ts';
import {
  GGUF_ROWS,
  GGUF_SIZE,
  MAX_OVERHEAD_BYTES,
  type GgufRowName,
  type RuntimeName,
} from './plan.ts';
import { startLlamaServer } from './runtimes/llama-cpp.ts';
import { startNode } from './runtimes/node.ts';
import { busySeconds, peakBytes, type Runtime } from './runtimes/runtime.ts';
import { storeOurs, storePeer, type TabOpener } from './runtimes/tabs.ts';

export interface GgufOptions {
  rounds: number;
  /** The path of llama-server, which the native rows need. */
  server: string | null;
}

export interface RuntimeResult extends Throughput {
  name: RuntimeName;
  label: string;
  peakBytes: number | null;
  /** The cores that it used while the others were timed. */
  idleCores: number | null;
}

export interface FileResult {
  model: string;
  fileBytes: number;
  /** The most that our peak memory may be. */
  limitBytes: number;
  runtimes: RuntimeResult[];
}

export interface GgufResult {
  file: FileResult;
  rows: ReportRow[];
  browser: string;
}

interface Entrant extends Runtime {
  name: RuntimeName;
  timings: Timing[];
  /** While another was timed. */
  waited: { seconds: number; busySeconds: number };
}

// The two sides of each row are neighbours, so that they meet the same machine.
const ORDER: RuntimeName[] = ['wllama', 'chromium', 'native', 'node'];
// Enough for V8 to optimise the kernels. A whole round would take wllama a minute.
const WARM_UP = { prompt: 'Count on: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,', tokens: 8 };
// Ending a tab frees gigabytes, which must not fall into the next load.
const CLOSING_MS = 1000;

export async function measureGgufRows(
  file: string,
  names: GgufRowName[],
  { rounds, server }: GgufOptions,
): Promise<GgufResult> {
  const model = basename(file, '.gguf');
  const fileBytes = (await stat(file)).size;
  const limitBytes = fileBytes + (await cacheBytesOf(file)) + MAX_OVERHEAD_BYTES;
  const paced = names.filter((name) => name !== 'load');
  const sidesOf = (some: GgufRowName[]): RuntimeName[] =>
    some.flatMap((name) => [GGUF_ROWS[name].ours, GGUF_ROWS[name].baseline]);

  return inBrowser(BENCH_PAGE, { device: 'wasm', gguf: file }, async (home, browser) => {
    printLine(`Storing ${model} in the browser…`);
    const openOurs = await storeOurs(home, file);
    const openPeer = sidesOf(names).includes('wllama') ? await storePeer(home) : null;
    const first = await openOurs();
    const prompt = await first.page.evaluate((tokens) => bench.story(tokens), GGUF_SIZE.context);
    await first.stop();

    const starters: Record<RuntimeName, () => Promise<Runtime>> = {
      wllama: openPeer!,
      chromium: openOurs,
      native: () => startLlamaServer(server!, file),
      node: () => startNode(file),
    };
    const entrants: Entrant[] = [];
    let runtimes: RuntimeResult[];
    try {
      for (const name of ORDER.filter((each) => sidesOf(paced).includes(each))) {
        const waited = { seconds: 0, busySeconds: 0 };
        entrants.push({ ...(await starters[name]()), name, timings: [], waited });
      }
      await race(entrants, prompt, rounds);
      runtimes = await Promise.all(entrants.map(resultOf));
    } finally {
      for (const entrant of entrants) await entrant.stop();
    }

    const rows = paced.map((name) => paceRow(name, model, entrants));
    if (names.includes('load')) rows.push(await loadRow(model, openOurs, openPeer!, rounds));
    rows.forEach(announce);
    return { file: { model, fileBytes, limitBytes, runtimes }, rows, browser };
  });
}

async function cacheBytesOf(file: string): Promise<number> {
  const { config, tensors } = await openGgufModel(new DiskFolder(dirname(file)), [basename(file)]);
  const graph = recordGraph(readArchitecture(config), tensors);
  return (GGUF_SIZE.context + GGUF_SIZE.tokens) * cacheBytesPerToken({ graph, isExact: false });
}

/** All stay loaded, and one works at a time. */
async function race(entrants: Entrant[], prompt: string, rounds: number): Promise<void> {
  for (const entrant of entrants) await entrant.time(WARM_UP.prompt, WARM_UP.tokens);
  for (let round = 0; round < rounds; round++) {
    for (const entrant of alternate(entrants, round)) {
      showStatus(`Round ${round + 1} of ${rounds}:`, entrant.label);
      await setTimeout(REST_MS);
      const others = entrants.filter((each) => each !== entrant);
      entrant.timings.push(await watching(others, () => entrant.time(prompt, GGUF_SIZE.tokens)));
    }
    const work = entrants.map(({ timings }) => workOf(timings[round]));
    if (new Set(work).size > 1) {
      const each = entrants.map(({ label }, at) => `${label}, ${work[at]}`);
      throw new Error(`The sides did not do the same work: ${each.join('; ')}.`);
    }
  }
}

async function watching(waiting: Entrant[], work: () => Promise<Timing>): Promise<Timing> {
  const busy = (): Promise<number[]> =>
    Promise.all(waiting.map(async ({ pid }) => (await busySeconds(pid)) ?? NaN));
  const [before, began] = [await busy(), performance.now()];
  const timing = await work();
  for (const [at, after] of (await busy()).entries()) {
    waiting[at].waited.seconds += (performance.now() - began) / 1000;
    waiting[at].waited.busySeconds += after - before[at];
  }
  return timing;
}

async function resultOf({ name, label, pid, timings, waited }: Entrant): Promise<RuntimeResult> {
  const cores = waited.busySeconds / waited.seconds;
  const idleCores = Number.isNaN(cores) ? null : cores;
  return { name, label, ...throughputOf(timings), peakBytes: await peakBytes(pid), idleCores };
}

function workOf({ read, written }: Timing): string {
  return `${read} tokens read and ${written} written`;
}

function paceRow(
  name: Exclude<GgufRowName, 'load'>,
  model: string,
  entrants: Entrant[],
): ReportRow {
  const row = GGUF_ROWS[name];
  const [ours, theirs] = [row.ours, row.baseline].map((side) =>
    entrants.find((each) => each.name === side)!,
  );
  const rounds = ours.timings.map((timing, at) => ({
    ours: timing[`${row.work}Ms`],
    baseline: theirs.timings[at][`${row.work}Ms`],
    agrees: timing.text === theirs.timings[at].text,
  }));
  const description = `${ours.label} beside ${theirs.label}, ${workOf(ours.timings[0])}`;
  return { ...rowOf(name, model, rounds), unit: 'ms a token', description };
}

async function loadRow(
  model: string,
  openOurs: TabOpener,
  openPeer: TabOpener,
  count: number,
): Promise<ReportRow> {
  const trial = (open: TabOpener) => async (): Promise<Trial> => {
    const { loadMs, stop } = await open();
    await stop();
    return { ms: loadMs, output: '' };
  };
  printLine('Timing the loads…');
  const match = { ours: trial(openOurs), baseline: trial(openPeer) };
  const [, ...rounds] = await interleave([match], 1 + count, () => setTimeout(CLOSING_MS));
  const description = "a new tab, from each side's own stored copy to a first token";
  return { ...rowOf('load', model, rounds), unit: 'ms', description };
}

function rowOf(
  name: GgufRowName,
  model: string,
  rounds: Round[],
): Omit<ReportRow, 'unit' | 'description'> {
  const agrees = rounds.every((round) => round.agrees);
  const { target } = GGUF_ROWS[name];
  // Each runtime rounds its activations in its own way, so their texts may part.
  return { name, model, target, ...summariseRounds(rounds), rounds, agrees, mustAgree: false };
}
