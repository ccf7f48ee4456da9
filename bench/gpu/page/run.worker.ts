/// <reference types="vite/client" />
import { expose } from 'comlink';
import type { Written } from '../../../src/lab/speed/row.ts';
import type { PickedFolder } from '../../../src/models/library-protocol.ts';
import type { ModelSpec, ModelName } from '../../../src/engine/spec.ts';
import { addFolder } from '../../../workers/browser/added-folder.ts';
import { installInBrowser } from '../../../workers/browser/install-in-browser.ts';
import { loadInBrowser } from '../../../workers/browser/load-in-browser.ts';
import { loadStock, timeWriting, type Write } from '../../../workers/stock.ts';
import type { Loop } from '../report.ts';
import type { ShapeName } from '../shapes.ts';
import { seededCheckpoint } from './seeded.ts';
import { watchTraffic, type Traffic } from './traffic.ts';

// The model is a folder, so no hub is ever asked.
const NO_HUB = '';
const ignore = (): void => {};

let write: Write;

const api = {
  seed: (shape: ShapeName): Promise<ModelName> => add(seededCheckpoint(shape)),

  /** A conversion holds a stock ONNX graph, so its files can be added again as a ready export. */
  async exportOf(spec: ModelSpec): Promise<ModelName> {
    const wish = { spec, hubUrl: NO_HUB, shaderF16: false };
    const { folder, manifest } = await installInBrowser(wish, ignore);
    const files = Object.keys(manifest.files).map(async (name) => ({
      path: `seeded-export/${name}`,
      blob: (await folder.blob(name))!,
    }));
    return add(await Promise.all(files));
  },

  async load(loop: Loop, spec: ModelSpec): Promise<void> {
    write = await (loop === 'stock' ? loadStock(spec, NO_HUB) : loadOurs(spec));
  },

  time: (ids: number[], tokens: number): Promise<Written> => timeWriting(write, ids, tokens),

  /** For each token from the third on, since the first step may set things up. Counting slows the rest. */
  async count(ids: number[], tokens: number): Promise<{ traffic: Traffic; output: string }> {
    const live = watchTraffic();
    const seen: Traffic[] = [];
    const written = await write(ids, tokens, () => seen.push({ ...live }));
    const traffic = { ...live };
    for (const key of Object.keys(traffic) as (keyof Traffic)[]) {
      traffic[key] = (seen.at(-1)![key] - seen[1][key]) / (seen.length - 2);
    }
    return { traffic, output: written.join(' ') };
  },
};

export type SideApi = typeof api;

function add(files: PickedFolder['files']): Promise<ModelName> {
  return addFolder({ files, base: null, device: 'webgpu', shaderF16: false }, ignore);
}

/** Not through the pool, whose test after loading asks for sense, which seeded weights lack. */
async function loadOurs(spec: ModelSpec): Promise<Write> {
  const engine = await loadInBrowser(spec, NO_HUB, ignore, reportError);
  return async (prompt, maxTokens, onToken) => {
    const [{ tokens }] = await engine.generate({ prompt, maxTokens, guess: false }, onToken);
    return tokens.map(({ id }) => id);
  };
}

expose(api);
