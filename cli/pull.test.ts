import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { mlcBuildOf } from '../src/engine/external/webllm/builds.ts';
import { planInstall } from '../src/engine/files/plan.ts';
import { hubRepository } from '../src/engine/files/repository.ts';
import { tinyAdapter } from '../src/engine/testing/tiny-adapters.ts';
import { EMPTY_LIBRARY, tinyBuild } from '../src/engine/external/webllm/testing/tiny-build.ts';
import { DiskFolder } from '../src/engine/hosts/node/disk-folder.ts';
import { pulledRevisions } from '../src/engine/hosts/node/hub-cache.ts';
import { bytesOf, CONFIG, named, statusOf, useServers, WEIGHTS } from './server/testing/served.ts';

const world = useServers();
const BROWSERS = [
  { device: 'webgpu', shaderF16: true },
  { device: 'webgpu', shaderF16: false },
  { device: 'wasm', shaderF16: false },
];

/** Downloads as each kind of browser does, and returns the weights that each chose. */
async function choicesThrough({ url }, id) {
  const choices = BROWSERS.map(async (browser) => {
    const address = { hubUrl: `${url}hub/`, ...named(id) };
    const repository = hubRepository(address, new DiskFolder(world.folderOf()), { pausesMs: [] });
    const { files, route } = await planInstall(repository, { ...browser, precision: null });
    for (const { file } of files) {
      expect([await repository.pull(file), repository.isChecked(file)]).toEqual([true, true]);
    }
    return route.files.join();
  });
  return Promise.all(choices);
}

function addExports(id, { keepsCheckpoint }) {
  const { 'model.safetensors': checkpoint, ...rest } = world.hub.repositories['tiny/llama'];
  const graphs = ['model.onnx', 'model_q4.onnx', 'model_q4f16.onnx', 'model_q4f16.onnx_data'];
  world.hub.repositories[id] = {
    ...rest,
    ...Object.fromEntries(graphs.map((file) => [`onnx/${file}`, Buffer.from(file)])),
    ...(keepsCheckpoint && { 'model.safetensors': checkpoint }),
  };
}

const [F16, Q4] = ['onnx/model_q4f16.onnx,onnx/model_q4f16.onnx_data', 'onnx/model_q4.onnx'];
const pulledIds = async () =>
  (await pulledRevisions(world.cacheRoot)).map(({ cached }) => cached.name.id);

describe('after a pull, with no hub', () => {
  it.each([
    ['a room', { allowed: [] }],
    ['loopback', {}],
  ])('every kind of browser gets its weights: %s', async (_, options) => {
    addExports('tiny/both', { keepsCheckpoint: true });
    addExports('tiny/exports', { keepsCheckpoint: false });
    for (const id of ['tiny/both', 'tiny/exports']) await world.pull(id);
    expect(world.hub.downloads.map(({ file }) => file)).not.toContain('onnx/model.onnx');
    await world.hub.close();
    const server = await world.serve(options);
    expect(await choicesThrough(server, 'tiny/both')).toEqual(Array(3).fill('model.safetensors'));
    expect(await choicesThrough(server, 'tiny/exports')).toEqual([F16, Q4, Q4]);
  });

  it('an adapter comes with its base, shards and all', async () => {
    const config = { base_model_name_or_path: 'tiny/qwen3' };
    world.hub.repositories['tiny/lora'] = tinyAdapter('plain', config);
    await world.pull('tiny/lora');
    expect(await pulledIds()).toEqual(['tiny/lora', 'tiny/qwen3']);
    await world.pull('tiny/lora', { base: named('tiny/llama') });
    expect(await pulledIds()).toContain('tiny/llama');
    await world.hub.close();
    const room = await world.serve({ allowed: [] });
    const [adapter] = await choicesThrough(room, 'tiny/lora');
    expect(adapter).toBe('adapter_config.json,adapter_model.safetensors');
    const [base] = await choicesThrough(room, 'tiny/qwen3');
    expect(base.split(',')).toHaveLength(3);
  });

  it('a WebLLM build comes with its library, and no other library is fetched', async () => {
    const [build, other] = ['q4f16_1', 'q4f32_1'].map((kind) =>
      mlcBuildOf(`mlc-ai/Qwen3-0.6B-${kind}-MLC`),
    );
    const files = (world.hub.repositories[build.id] = tinyBuild());
    let [library, asked] = [Buffer.from('<!doctype html>'), 0];
    world.libraryPrefix = await world.mock((_, response) => response.end((asked++, library)));
    await expect(world.pull(build.id)).rejects.toThrow(/not a whole WebAssembly module/);
    library = Buffer.from(EMPTY_LIBRARY);
    await world.pull(build.id);
    await world.hub.close();

    const [room, loopback] = [await world.serve({ allowed: [] }), await world.serve()];
    for (const [file, bytes] of Object.entries(files)) {
      const served = await bytesOf(fetch(`${room.url}hub/${build.id}/resolve/main/${file}`));
      expect(served.equals(bytes), file).toBe(true);
    }
    expect(await bytesOf(fetch(`${room.url}hub/mlc-libraries/${build.libraryFile}`))).toEqual(
      library,
    );
    expect(await statusOf(room, `hub/mlc-libraries/${other.libraryFile}`)).toBe(403);
    expect(await statusOf(loopback, 'hub/mlc-libraries/unlisted.wasm')).toBe(404);
    expect(asked).toBe(2);
    expect(await statusOf(loopback, `hub/mlc-libraries/${other.libraryFile}`)).toBe(200);
  });
});

it('takes one precision alone, and adds another later', async () => {
  addExports('tiny/both', { keepsCheckpoint: true });
  await world.pull('tiny/both', { precision: 'q4f16' });
  expect(world.hub.downloads.map(({ file }) => file).join()).toBe(F16);
  const [cached] = await world.pull('tiny/both', { precision: 'f32' });
  expect(Object.keys((await cached.pulled()).files)).toEqual(
    expect.arrayContaining([...F16.split(','), 'model.safetensors']),
  );
});

it('reports its size and progress, and resumes after a cut', async () => {
  const { hub } = world;
  Object.assign(hub, { mishap: 'cut', onDownload: () => (hub.mishap = null) });
  let [told, reached] = [0, 0];
  const onModel = (_, bytes) => ((told = bytes), ({ done }) => (reached = done));
  await world.pull('tiny/llama', { onModel });
  const total = Object.values(hub.repositories['tiny/llama']).reduce(
    (sum, { length }) => sum + length,
    0,
  );
  expect([told, reached]).toEqual([total, total]);
  expect(hub.downloads.map(({ from }) => from > 0)).toEqual([false, true]);
});

it('offers nothing that it could not finish, and keeps what it had', async () => {
  await world.pull('tiny/llama');
  await expect(world.pull('tiny/mamba')).rejects.toThrow(/mamba/);
  world.hub.mishap = 'web-page';
  await expect(world.pull('tiny/qwen2')).rejects.toThrow(/web page/);
  await world.hub.close();
  await expect(world.pull('tiny/llama')).rejects.toThrow(/could not be reached/);
  expect(await pulledIds()).toEqual(['tiny/llama']);
});

it('repairs a damaged file, which is not served meanwhile, and follows a new commit', async () => {
  const [cached] = await world.pull('tiny/llama');
  const room = await world.serve({ allowed: [] });
  const commitOf = async (path) => (await fetch(room.url + path)).headers.get('x-repo-commit');
  const first = await commitOf(WEIGHTS);
  expect(await statusOf(room, WEIGHTS.replace('main', first))).toBe(200);
  writeFileSync(cached.pathOf('model.safetensors'), Buffer.alloc(world.weights().length));
  expect(await (await fetch(room.url + WEIGHTS)).text()).toMatch(/damaged.*pull tiny\/llama/);

  world.hub.repositories['tiny/llama']['chat_template.jinja'] = Buffer.from('new');
  await world.pull('tiny/llama');
  expect((await bytesOf(fetch(room.url + WEIGHTS))).equals(world.weights())).toBe(true);
  const paths = [WEIGHTS, CONFIG, CONFIG.replace('config.json', 'chat_template.jinja')];
  const commits = new Set(await Promise.all(paths.map(commitOf)));
  expect([commits.size, commits.has(first)]).toEqual([1, false]);
});
