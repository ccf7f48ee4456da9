import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deviceFacts } from '../../ui/models/screen/device-facts.ts';
import { checkpointFor, fallbacksFor } from './fallbacks.ts';
import { memoryBudget, memoryOfAll, obstacleTo, onAllowedDevice, storageOfAll } from './fit.ts';
import {
  catalogueOffers,
  describePair,
  isRecommendable,
  offersFor,
  findPairThatFits,
  specFor,
  specForCopy,
  webLlmToCompare,
} from './offers.ts';
import {
  mlc,
  qwen,
  situation,
  smol,
  smol2,
  smol3,
  smol3Original,
  spec,
  stored,
} from './testing/situations.ts';

const recommended = (given) => offersFor(situation(given))[0].spec;
const name = (id: string, revision = 'main') => ({ id, revision });
const cpu = { gpu: null };
const iPhone = { mobile: true, memoryGb: null };

describe('the recommendation', () => {
  it.each([
    ['a GPU', {}, smol3('webgpu')],
    ['a weak GPU', { gpu: { f16: false, maxBufferBytes: 2 ** 27 } }, smol3('webgpu')],
    ['a laptop with 8 GB and no GPU', { ...cpu, profile: { threads: 2 } }, smol3()],
    ['one that does not tell its memory', { ...cpu, profile: { memoryGb: null } }, smol3()],
    ['a software GPU', { gpu: { isSoftware: true } }, smol3()],
    ['a GPU that is turned off', { profile: cpu }, smol3()],
    ['one thread', { ...cpu, profile: { threads: 1 } }, smol2()],
    ['4 GB', { ...cpu, profile: { memoryGb: 4 } }, smol2()],
    ['a large phone', { ...cpu, profile: { mobile: true, threads: 4 } }, smol2()],
    ['its GPU', { profile: { mobile: true } }, smol2('webgpu')],
    ['an iPhone', { profile: iPhone }, smol('360M', 'webgpu')],
    ['little storage', { ...cpu, freeBytes: 1.5e9 }, smol2()],
    ['none, with it stored', { ...cpu, freeBytes: 0, stored: [stored(smol3())] }, smol3()],
    ['a stored checkpoint', { stored: [stored(smol3Original())] }, smol3Original('webgpu')],
    [
      'one that is half here',
      { ...cpu, stored: [stored(smol3Original(), { state: 'incomplete' })] },
      smol3Original(),
    ],
    ['a stored WebLLM build', { stored: [stored(mlc('Qwen3-4B'))] }, smol3('webgpu')],
    ['nonsense on the GPU', { nonsense: [smol('135M', 'webgpu')] }, smol3()],
    ['nonsense from an unknown model', { nonsense: [spec('a/b', 'webgpu')] }, smol3('webgpu')],
    ['nonsense from an export', { nonsense: [qwen('0.6B')] }, smol3('webgpu')],
    ['a room', { classroom: [smol('135M'), mlc('Llama-3.2-1B-Instruct')] }, smol('135M', 'webgpu')],
    ['a room with a GGUF file', { ...cpu, classroom: [name('ggml-org/SmolLM3-3B-GGUF')] }, smol3()],
    ['a room with a checkpoint', { ...cpu, classroom: [smol3Original()] }, smol3Original()],
    [
      'a room with its own',
      { ...cpu, classroom: [name('school/tuned')] },
      spec('school/tuned', 'wasm'),
    ],
  ])('for %s', (_, given, expected) => {
    expect(recommended(given)).toEqual(expected);
  });

  it('is the least demanding, with the reason, where nothing fits', () => {
    const [offer] = offersFor(situation({ ...cpu, freeBytes: 1e8 }));
    expect(offer).toMatchObject({
      spec: smol('135M', 'wasm', 'q8'),
      obstacle: { kind: 'storage', isBlocking: false },
    });
  });

  it('is never a route that no test runs, even where only that fits or is handed out', () => {
    const [nearest] = offersFor(situation({ profile: { memoryGb: 0.9 } }));
    expect(nearest.variant.source).toBe('checkpoint');
    const [only] = offersFor(situation({ classroom: [mlc('Qwen3-0.6B')] }));
    expect([only.spec, isRecommendable(only)]).toEqual([mlc('Qwen3-0.6B'), false]);
  });
});

describe('an obstacle', () => {
  it.each([
    [/offers none/, true, qwen('0.6B'), cpu],
    [/only imitates one/, true, qwen('0.6B'), { gpu: { isSoftware: true } }],
    [/chosen the CPU/, true, spec('any/model', 'webgpu'), { profile: cpu }],
    [/lacks shader-f16/, true, mlc('Qwen3-0.6B'), { gpu: { f16: false } }],
    [
      /10 storage buffers, and this GPU has 8/,
      true,
      mlc('Qwen3-4B'),
      { gpu: { storageBuffers: 8 } },
    ],
    [/32 KiB .* has 16/, true, mlc('Qwen3-4B'), { gpu: { workgroupBytes: 16_384 } }],
    [/server does not have it/, true, smol('360M'), { classroom: [smol('135M')] }],
    [/table takes 311 MB/, false, qwen('0.6B'), { gpu: { maxBufferBytes: 2 ** 28 } }],
    [
      /194 MB, and WebLLM’s .* 134 MB/,
      false,
      mlc('Qwen3-4B'),
      { gpu: { maxBufferBytes: 2 ** 29 } },
    ],
    [/needs about 2.2 GB of memory/, false, qwen('0.6B'), { profile: iPhone }],
    [
      /needs about 2.2 GB of memory/,
      false,
      spec('any/export', 'webgpu'),
      {
        profile: iPhone,
        stored: [stored(spec('any/export', 'webgpu'), { route: 'export', bytes: 6e8 })],
      },
    ],
    [/needs about 6 GB of memory, .* about 5.2 GB/, false, mlc('Qwen3-8B'), {}],
    [/about 1.9 GB of storage, and 800 MB/, false, smol3Original(), { freeBytes: 8e8 }],
  ])('says %s', (reason, isBlocking, wanted, given) => {
    expect(obstacleTo(wanted, situation(given))).toMatchObject({
      isBlocking,
      reason: expect.stringMatching(reason),
    });
  });

  it('of nonsense in 16 bits spares the builds in 32, and of an unknown model every other', () => {
    const after = (failed, wanted) => obstacleTo(wanted, situation({ nonsense: [failed] }))?.kind;
    expect(after(mlc('Qwen3-0.6B'), mlc('Qwen3-1.7B'))).toBe('nonsense');
    expect(after(mlc('Qwen3-0.6B'), mlc('Qwen3-0.6B', 'q4'))).toBeUndefined();
    expect(after(mlc('Qwen3-0.6B', 'q4'), mlc('Qwen3-0.6B'))).toBe('nonsense');
    expect(after(spec('a/b', 'webgpu'), spec('a/b', 'webgpu'))).toBe('nonsense');
    expect(after(spec('a/b', 'webgpu'), spec('a/c', 'webgpu'))).toBeUndefined();
  });

  it('counts what has arrived of a download, and a stored model that the room lacks', () => {
    const part = stored(smol('135M'), { state: 'incomplete', bytes: 1e8 });
    expect(obstacleTo(smol('135M'), situation({ freeBytes: 2e8, stored: [part] }))).toBeNull();
    const kept = { classroom: [], stored: [stored(smol('135M', 'webgpu'))] };
    expect(obstacleTo(smol('135M'), situation(kept))).toBeNull();
  });
});

describe('a pair', () => {
  const small = situation({ ...cpu, profile: { memoryGb: 3 } });

  it('is counted together, but one model in both roles only once', () => {
    expect(obstacleTo(smol('360M'), small, smol('360M'))).toBeNull();
    expect(obstacleTo(smol('360M'), small, smol('135M'))?.reason).toMatch(
      /^Together with SmolLM2 135M it needs about 2.3 GB of memory/,
    );
    const tight = situation({ ...cpu, freeBytes: 8e8 });
    expect(obstacleTo(smol('360M'), tight)).toBeNull();
    expect(obstacleTo(smol('360M'), tight, smol('135M'))?.kind).toBe('storage');
  });

  it('decides the variant', () => {
    const offered = (partner) =>
      catalogueOffers(situation({ profile: { memoryGb: 7.6 } }), partner).find(
        ({ name }) => name === 'SmolLM2 360M',
      ).spec;
    expect(offered(null)).toEqual(smol('360M', 'webgpu'));
    expect(offered(mlc('Qwen3-4B'))).toEqual({ ...smol('360M', 'webgpu'), precision: 'q8' });
  });

  it('that does not fit gives way to one that keeps the model just chosen', () => {
    const qwen4 = spec('unsloth/Qwen3-4B-GGUF:Q4_K_M', 'wasm');
    const wanted = { generator: smol2(), critic: qwen4 };
    expect(findPairThatFits(wanted, 'critic', situation(cpu))).toEqual({
      ...wanted,
      generator: smol('360M'),
    });
    expect(findPairThatFits(wanted, 'generator', situation(cpu))).toEqual({
      ...wanted,
      critic: smol3(),
    });
    const onCpu = { generator: smol('135M'), critic: smol('360M') };
    expect(describePair(findPairThatFits(onCpu, 'critic', small))).toBe(
      'SmolLM2 135M with SmolLM2 360M at q8 as critic',
    );
    const smaller = situation({ ...cpu, profile: { memoryGb: 2 } });
    expect(findPairThatFits(onCpu, 'critic', smaller)).toEqual({ ...onCpu, critic: null });
    expect(findPairThatFits(onCpu, 'critic', situation({ classroom: [] }))).toBeNull();
  });

  it('that is offered is within every limit, on any device', () => {
    const devices = fc.record({
      gpu: fc.option(fc.record({ f16: fc.boolean(), storageBuffers: fc.constantFrom(8, 10) })),
      profile: fc.record({ memoryGb: fc.constantFrom(null, 2, 4, 8, 32), mobile: fc.boolean() }),
      freeBytes: fc.integer({ min: 0, max: 8e9 }),
    });
    const specs = fc.constantFrom(
      smol3(),
      qwen('0.6B'),
      mlc('Qwen3-8B'),
      smol('360M'),
      smol('135M'),
    );
    const roles = fc.constantFrom('generator', 'critic');
    const property = fc.property(devices, specs, specs, roles, (given, generator, critic, role) => {
      const here = situation(given);
      const pair = findPairThatFits({ generator, critic }, role, here);
      const both = Object.values(pair ?? {}).filter(Boolean);
      expect(memoryOfAll(both, here)).toBeLessThanOrEqual(memoryBudget(here.profile));
      expect(storageOfAll(both, here)).toBeLessThanOrEqual(given.freeBytes);
      for (const { id, device, precision } of both) {
        if (device === 'webgpu') expect(given.gpu).not.toBeNull();
        if (precision?.endsWith('f16')) expect(given.gpu.f16).toBe(true);
        if (id.startsWith('mlc-ai/')) expect(given.gpu.storageBuffers).toBe(10);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('a model known by name', () => {
  it('gets a variant that this device can run, or leaves that to the loader', () => {
    const noF16 = situation({ gpu: { f16: false } });
    expect(specFor(qwen('0.6B'), noF16)).toEqual(qwen('0.6B', 'q4'));
    expect(specFor(name('any/model', 'v2'), noF16)).toEqual({
      ...spec('any/model', 'webgpu'),
      revision: 'v2',
    });
    expect(specFor(smol('1.7B'), situation(cpu))).toEqual(smol('1.7B', 'wasm', 'q4'));
    expect(specFor(name('ggml-org/SmolLM3-3B-GGUF'), situation(cpu))).toEqual(smol3());
    expect(specFor(name('any/model'), situation({ nonsense: [smol3('webgpu')] })).device).toBe(
      'wasm',
    );
  });

  it('is listed once if it is stored, and moves to the CPU only with files that serve there', () => {
    const copies = [spec('folder:tuned', 'webgpu'), smol('135M', 'webgpu'), qwen('0.6B')];
    const here = situation({
      profile: cpu,
      stored: copies.map((each) => stored(each)),
      used: copies,
    });
    expect(here.stored.map((copy) => specForCopy(copy, here).device)).toEqual([
      'wasm',
      'wasm',
      'webgpu',
    ]);
    const listed = offersFor(here).filter(({ copy }) => copy);
    expect(listed.map((offer) => offer.name).sort()).toEqual([
      'Qwen3 0.6B (ONNX)',
      'SmolLM2 135M',
      'tuned',
    ]);
    const ways = [smol3('webgpu'), smol3Original('webgpu'), qwen('0.6B', 'q4')];
    expect(ways.map((way) => onAllowedDevice(way, here.profile).device)).toEqual([
      'wasm',
      'wasm',
      'webgpu',
    ]);
  });
});

describe('after a failure', () => {
  const labels = (code, failed, given = {}) =>
    fallbacksFor({ code, failed, partner: null }, situation(given)).map(({ label }) => label);

  it('of a download, another model is offered, and no other route', () => {
    expect(labels('download-refused', smol3('webgpu'))).toEqual(['Use SmolLM2 1.7B (1.1 GB)']);
    expect(labels('unknown-model', spec('no/such', 'wasm'), cpu)).toEqual([
      'Use SmolLM3 3B (1.9 GB)',
    ]);
    const offline = { ...cpu, stored: [stored(smol('135M'))] };
    expect(labels('download-broken', smol3(), offline)).toEqual(['Use SmolLM2 135M (no download)']);
  });

  it('to get a GGUF file, its checkpoint is offered, unless that cannot be had either', () => {
    const offered = (code, failed, given = {}) =>
      checkpointFor({ code, failed, partner: null }, situation(given))?.spec;
    expect(offered('unknown-model', smol3())).toEqual(smol3Original());
    expect(offered('download-refused', smol3('webgpu'))).toEqual(smol3Original('webgpu'));
    expect(offered('download-broken', smol3())).toBeUndefined();
    expect(offered('unknown-model', smol3Original())).toBeUndefined();
    expect(offered('unknown-model', smol3(), { classroom: [smol3()] })).toBeUndefined();
  });

  it('of the known-answer test, nothing is offered on that engine and GPU', () => {
    const loaded = { ...smol3('webgpu'), precision: 'q4' };
    expect(labels('bad-logits', loaded, { stored: [stored(smol3())] })).toEqual([
      'Use SmolLM3 3B on the CPU (no download)',
      'Use SmolLM2 1.7B on the CPU (1.1 GB)',
    ]);
    expect(labels('bad-logits', mlc('SmolLM2-360M-Instruct')).slice(0, 2)).toEqual([
      'Use SmolLM2 360M with Second Thought’s engine (726 MB)',
      'Use SmolLM2 360M on the CPU (726 MB)',
    ]);
    expect(labels('bad-logits', spec('any/model', 'webgpu'))).toContain('Use the CPU');
  });

  it('for lack of memory, nothing larger is offered', () => {
    expect(labels('engine-died', smol('360M'), cpu)).toEqual(['Use SmolLM2 135M (271 MB)']);
    expect(labels('engine-died', smol('135M'), cpu)).toEqual([]);
    expect(labels('unloaded', smol('360M'), cpu)).toEqual([]);
    expect(labels('engine-died', spec('any/model', 'wasm'), cpu)).toEqual([
      'Use SmolLM2 135M (271 MB)',
    ]);
    expect(labels('engine-died', smol3('webgpu'))).toEqual([
      'Use SmolLM2 1.7B (1.1 GB)',
      'Use SmolLM3 3B on the CPU (1.9 GB)',
    ]);
  });

  it('in a classroom, only what the room has is offered', () => {
    expect(labels('engine-died', qwen('0.6B'), { classroom: [qwen('0.6B')] })).toEqual([]);
  });
});

it('the facts say why there is no GPU, no WebLLM or one thread', () => {
  const told = (given) => JSON.stringify(deviceFacts(situation(given)));
  expect(told(cpu)).toMatch(/has no WebGPU/);
  expect(told({ gpu: { isSoftware: true } })).toMatch(/imitates a GPU.*counts as none/);
  expect(told({ gpu: { storageBuffers: 8, f16: false } })).toMatch(
    /Lacks shader-f16.*this GPU has 8/,
  );
  expect(told({ profile: { threads: 1, isolated: false } })).toMatch(/not cross-origin isolated/);
  expect(told({ profile: { threads: 1 } })).toMatch(/only one processor core/);
});

const ours = smol('135M', 'webgpu');
const build = mlc('SmolLM2-135M-Instruct', 'f32');

it("offers WebLLM's build at our precision, and names its download unless it is stored", () => {
  expect(webLlmToCompare(ours, 'f32', situation())).toEqual({ spec: build, downloadBytes: 270e6 });
  const having = situation({ stored: [stored(build)] });
  expect(webLlmToCompare(ours, 'f32', having)).toEqual({ spec: build, downloadBytes: 0 });
});

it('offers no WebLLM without a GPU, or beside itself', () => {
  expect(webLlmToCompare(smol('135M'), 'f32', situation({ gpu: null }))).toBeNull();
  expect(webLlmToCompare(build, 'f32', situation())).toBeNull();
});
