import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deviceFacts } from './device-facts.ts';
import { fallbacksFor } from './fallbacks.ts';
import { memoryBudget, memoryOfAll, storageOfAll } from './needs.ts';
import { obstacleTo } from './obstacles.ts';
import { catalogueOffers, offersFor, specFor, specForCopy } from './offers.ts';
import { pairThatFits } from './pair.ts';
import { mlc, qwen, situation, smol, spec, stored } from './testing/situations.ts';

const recommended = (given) => offersFor(situation(given))[0].spec;
const name = (id: string, revision = 'main') => ({ id, revision });
const cpu = { gpu: null };

describe('the recommendation', () => {
  it.each([
    ['a capable GPU', {}, qwen('1.7B')],
    ['small buffers', { gpu: { maxBufferBytes: 2 ** 30 } }, qwen('0.6B')],
    ['no f16', { gpu: { f16: false, maxBufferBytes: 2 ** 30 } }, qwen('0.6B', 'q4')],
    ['no f16, but large buffers', { gpu: { f16: false } }, mlc('Qwen3-1.7B', 'q4')],
    ['buffers too small for an export', { gpu: { maxBufferBytes: 2 ** 27 } }, mlc('Qwen3-0.6B')],
    ['a phone', { profile: { mobile: true, memoryGb: null } }, qwen('0.6B')],
    ['no GPU', cpu, smol('360M')],
    ['a software GPU', { gpu: { isSoftware: true } }, smol('360M')],
    ['a GPU that is turned off', { profile: cpu }, smol('360M')],
    ['two threads', { ...cpu, profile: { threads: 2 } }, smol('135M')],
    ['little storage', { ...cpu, freeBytes: 1e9 }, smol('135M')],
    [
      'the same, with it stored',
      { ...cpu, freeBytes: 0, stored: [stored(smol('360M'))] },
      smol('360M'),
    ],
    ['a stored build', { stored: [stored(mlc('Qwen3-1.7B'))] }, mlc('Qwen3-1.7B')],
    ['nonsense from ONNX', { nonsense: [spec('any/model', 'webgpu')] }, mlc('Qwen3-1.7B')],
    ['nonsense from both', { nonsense: [qwen('0.6B'), mlc('Qwen3-0.6B')] }, smol('360M')],
    ['nonsense on the CPU', { ...cpu, nonsense: [smol('360M')] }, smol('135M')],
    [
      'a room',
      { room: [smol('135M'), mlc('Llama-3.2-1B-Instruct')] },
      mlc('Llama-3.2-1B-Instruct'),
    ],
    ['that room, on a CPU', { ...cpu, room: [smol('135M'), qwen('0.6B')] }, smol('135M')],
    ['a room with its own', { ...cpu, room: [name('school/tuned')] }, spec('school/tuned', 'wasm')],
  ])('for %s', (_, given, expected) => {
    expect(recommended(given)).toEqual(expected);
  });

  it('is the least demanding, with the reason, where nothing fits', () => {
    const [offer] = offersFor(situation({ ...cpu, freeBytes: 1e8 }));
    expect(offer).toMatchObject({ spec: smol('135M'), obstacle: { kind: 'storage', firm: false } });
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
    [/take 6.8 GB, .* room for 2.5 GB/, true, smol('1.7B'), cpu],
    [/server does not have it/, true, smol('360M'), { room: [smol('135M')] }],
    [/table takes 622 MB/, false, qwen('1.7B'), { gpu: { maxBufferBytes: 2 ** 28 } }],
    [/needs about 6 GB of memory, .* about 5.2 GB/, false, mlc('Qwen3-8B'), {}],
    [/about 809 MB of storage to install, and 800 MB/, false, smol('135M'), { freeBytes: 8e8 }],
  ])('says %s', (reason, firm, wanted, given) => {
    expect(obstacleTo(wanted, situation(given))).toMatchObject({
      firm,
      reason: expect.stringMatching(reason),
    });
  });

  it('counts what has arrived of a download, and a stored model that the room lacks', () => {
    const part = stored(smol('135M'), { state: 'incomplete', bytes: 1e8 });
    expect(obstacleTo(smol('135M'), situation({ freeBytes: 8e8, stored: [part] }))).toBeNull();
    const kept = { room: [], stored: [stored(smol('135M', 'webgpu'))] };
    expect(obstacleTo(smol('135M'), situation(kept))).toBeNull();
  });
});

describe('a pair', () => {
  const small = situation({ ...cpu, profile: { memoryGb: 3 } });

  it('is counted together, but one model in both roles only once', () => {
    expect(obstacleTo(smol('360M'), small, smol('360M'))).toBeNull();
    expect(obstacleTo(smol('360M'), small, smol('135M'))?.reason).toMatch(
      /^Together with SmolLM2 135M it needs about 2 GB of memory/,
    );
    const tight = situation({ ...cpu, freeBytes: 2.5e9 });
    expect(obstacleTo(smol('360M'), tight)).toBeNull();
    expect(obstacleTo(smol('360M'), tight, smol('135M'))?.kind).toBe('storage');
  });

  it('decides the variant', () => {
    const offered = (partner) =>
      catalogueOffers(situation({ profile: { memoryGb: 7.4 } }), partner).find(
        ({ name }) => name === 'SmolLM2 360M',
      ).spec;
    expect(offered(null)).toEqual(smol('360M', 'webgpu'));
    expect(offered(mlc('Qwen3-4B'))).toEqual({ ...smol('360M', 'webgpu'), precision: 'q8' });
  });

  it('that does not fit gives way to one that keeps the model just chosen', () => {
    const wanted = { generator: qwen('1.7B'), critic: mlc('Qwen3-4B') };
    expect(pairThatFits(wanted, 'critic', situation())).toEqual({
      ...wanted,
      generator: qwen('0.6B'),
    });
    expect(pairThatFits(wanted, 'generator', situation())).toEqual({
      ...wanted,
      critic: mlc('Llama-3.2-3B-Instruct'),
    });
    const onCpu = { generator: smol('135M'), critic: smol('360M') };
    expect(pairThatFits(onCpu, 'critic', small)).toEqual({ ...onCpu, critic: null });
    expect(pairThatFits(onCpu, 'critic', situation({ room: [] }))).toBeNull();
  });

  it('that is offered is within every limit, on any device', () => {
    const devices = fc.record({
      gpu: fc.option(fc.record({ f16: fc.boolean(), storageBuffers: fc.constantFrom(8, 10) })),
      profile: fc.record({ memoryGb: fc.constantFrom(null, 2, 4, 8, 32), mobile: fc.boolean() }),
      freeBytes: fc.integer({ min: 0, max: 8e9 }),
    });
    const specs = fc.constantFrom(qwen('1.7B'), mlc('Qwen3-8B'), smol('360M'), smol('135M'));
    const roles = fc.constantFrom('generator', 'critic');
    const property = fc.property(devices, specs, specs, roles, (given, generator, critic, role) => {
      const here = situation(given);
      const pair = pairThatFits({ generator, critic }, role, here);
      const both = Object.values(pair ?? {}).filter(Boolean);
      expect(memoryOfAll(both, here)).toBeLessThanOrEqual(memoryBudget(here.profile));
      expect(storageOfAll(both, here)).toBeLessThanOrEqual(given.freeBytes);
      for (const { id, device, precision } of both) {
        if (device === 'webgpu') expect(given.gpu).not.toBeNull();
        if (precision.endsWith('f16')) expect(given.gpu.f16).toBe(true);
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
    expect(specFor(smol('1.7B'), situation(cpu))).toEqual(smol('1.7B', 'wasm', 'q8'));
    expect(specFor(name('any/model'), situation({ nonsense: [qwen('0.6B')] })).device).toBe('wasm');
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
      'Qwen3 0.6B',
      'SmolLM2 135M',
      'tuned',
    ]);
  });
});

describe('after a failure', () => {
  const labels = (code, failed, given = {}) =>
    fallbacksFor({ code, failed, partner: null }, situation(given)).map(({ label }) => label);

  it('of a download, another model is offered, and no other route', () => {
    expect(labels('download-refused', qwen('1.7B'))).toEqual(['Use Qwen3 0.6B (600 MB)']);
    expect(labels('unknown-model', spec('no/such', 'wasm'), cpu)).toEqual([
      'Use SmolLM2 360M (726 MB)',
    ]);
    const offline = { stored: [stored(smol('135M'))] };
    expect(labels('download-broken', qwen('1.7B'), offline)).toEqual([
      'Use SmolLM2 135M (no download)',
    ]);
  });

  it('of the known-answer test, nothing is offered on that engine and GPU', () => {
    expect(labels('bad-logits', qwen('0.6B'))).toEqual([
      'Use Qwen3 0.6B with WebLLM (335 MB)',
      'Use SmolLM2 360M on the CPU (726 MB)',
      'Use SmolLM2 360M with WebLLM (204 MB)',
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
    expect(labels('engine-died', qwen('1.7B'))).toEqual([
      'Use Qwen3 0.6B (600 MB)',
      'Use Qwen3 0.6B with WebLLM (335 MB)',
      'Use SmolLM2 360M on the CPU (726 MB)',
    ]);
  });

  it('in a classroom, only what the room has is offered', () => {
    expect(labels('engine-died', qwen('1.7B'), { room: [qwen('1.7B')] })).toEqual([]);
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
