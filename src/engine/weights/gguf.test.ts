import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fault } from '../fault.ts';
import { changedGguf, memoryFile, splitGguf, tinyGguf, writeGguf } from '../testing/tiny-gguf.ts';
import { bytesOf, FORMATS } from './formats.ts';
import { readGguf } from './gguf.ts';
import { describeGguf } from './open.ts';

const describeFiles = (files, names = Object.keys(files)) =>
  describeGguf({ open: async (name) => (files[name] ? memoryFile(files[name]) : null) }, names);
const describeOne = (bytes) => describeFiles({ 'm.gguf': bytes });

function patched(at, value) {
  const bytes = Buffer.from(tinyGguf());
  if (typeof value === 'bigint') bytes.writeBigUInt64LE(value, at);
  else bytes.writeUInt32LE(value, at);
  return bytes;
}

it('reads back whatever was written', async () => {
  const word = fc.string({ unit: 'grapheme', maxLength: 12 }).map((text) => `\uFEFF${text}`);
  const value = fc.oneof(fc.integer(), fc.boolean(), word, fc.array(word), fc.array(fc.integer()));
  const tensor = fc
    .tuple(fc.constantFrom(...Object.keys(FORMATS)), fc.integer({ min: 1, max: 3 }), fc.nat(255))
    .map(([type, rows, byte]) => {
      const shape = [rows, 3 * FORMATS[type].weights];
      return { type, shape, data: new Uint8Array(bytesOf(type, rows * shape[1])).fill(byte) };
    });
  const check = async (keys, list) => {
    const written = list.map((each, at) => ({ ...each, name: `t${at}` }));
    const { metadata, tensors } = await readGguf(memoryFile(writeGguf(keys, written)), 'm.gguf');
    expect({ ...metadata }).toEqual({ ...keys });
    for (const { name, type, shape, data } of written) {
      expect(tensors.get(name)).toMatchObject({ format: type, shape });
      expect(await tensors.get(name).read(0, shape[0])).toEqual(data);
    }
  };
  await fc.assert(fc.asyncProperty(fc.dictionary(word, value), fc.array(tensor), check), {
    seed: 1,
    numRuns: 60,
  });
});

it('reads a header of many megabytes', async () => {
  const tokens = Array.from({ length: 150_000 }, (_, id) => `the token é ${id}`);
  const { metadata } = await readGguf(memoryFile(writeGguf({ tokens, last: 7 })), 'm.gguf');
  expect([metadata.tokens.join() === tokens.join(), metadata.last]).toEqual([true, 7]);
});

it('meets any damage to a header with a fault of its own, and reads little', async () => {
  const whole = tinyGguf('gemma3');
  const { tensors } = await readGguf(memoryFile(whole), 'm.gguf');
  const headerBytes = Math.min(...[...tensors.values()].map(({ position }) => position));
  const change = fc.tuple(fc.nat(headerBytes), fc.constantFrom(0, 1, 9, 0x7f, 0xff));
  const check = async (changes, length) => {
    const bytes = Buffer.from(whole.subarray(0, length));
    for (const [at, byte] of changes) bytes[at] = byte;
    const file = memoryFile(bytes);
    const read = (offset, count) => (
      expect(offset + count).toBeLessThanOrEqual(bytes.length),
      file.read(offset, count)
    );
    const outcome = await describeGguf({ open: async () => ({ ...file, read }) }, ['m.gguf']).catch(
      (error) => error,
    );
    if (outcome instanceof Error || length < whole.length - 32)
      expect(outcome).toBeInstanceOf(Fault);
  };
  const length = fc.oneof({ arbitrary: fc.constant(Infinity), weight: 3 }, fc.nat(whole.length));
  await fc.assert(fc.asyncProperty(fc.array(change, { maxLength: 3 }), length, check), {
    seed: 1,
    numRuns: 600,
  });
});

describe('a file is refused by its cause', () => {
  const retyped = (type) => (tensors) => tensors.map((each, at) => (at ? each : { ...each, type }));
  it.each([
    [() => Buffer.from('version https://git-lfs.github.com/spec/v1'), /not a GGUF file.*pointer/],
    [() => Buffer.of(), /not a GGUF file/],
    [() => tinyGguf().subarray(0, 900), /ends inside its header/],
    [() => tinyGguf().subarray(0, -100), /ends before .*\.weight does/],
    [() => patched(4, 1), /version 1/],
    [() => patched(4, 3 << 24), /big-endian/],
    [() => patched(8, 2n ** 60n), /claims \d+ tensors/],
    [() => patched(16, 2n ** 40n), /claims \d+ keys/],
    [() => patched(24, 2n ** 33n), /claims \d+ bytes for a name/],
    [() => changedGguf('llama', {}, retyped(10)), /as Q2_K.*Q4_K_M/],
    [() => changedGguf('llama', {}, (all) => all.slice(0, -1)), /has no tensor/],
    [
      () => changedGguf('llama', {}, (all) => [...all, { ...all[0], name: 'blk.0.odd.weight' }]),
      /blk.0.odd/,
    ],
    [() => changedGguf('llama', { 'general.architecture': 'qwen3moe' }), /architecture qwen3moe/],
    [() => changedGguf('llama', { 'general.architecture': 'clip' }), /picture encoder/],
    [() => changedGguf('llama', { 'general.type': 'adapter' }), /adapter for llama.cpp/],
    [() => changedGguf('llama', { 'llama.expert_count': 8 }), /llama.expert_count is 8/],
    [() => changedGguf('llama', { 'llama.block_count': 2 ** 30 }), /num_hidden_layers/],
    [() => changedGguf('llama', { 'llama.rope.dimension_count': 4 }), /partial_rotary_factor/],
    [() => changedGguf('qwen2', { 'qwen2.rope.scaling.type': 'yarn' }), /"yarn"/],
    [() => changedGguf('qwen3', { 'qwen3.pooling_type': 3 }), /pooling_type/],
    [() => changedGguf('gemma3', { 'gemma3.final_logit_softcapping': 30 }), /softcapping/],
    [() => changedGguf('llama', { 'tokenizer.ggml.pre': 'strange' }), /strange/],
  ])('%#', async (make, message) => {
    await expect(describeOne(await make())).rejects.toThrow(message);
  });

  it('as is a split one that lacks a part', async () => {
    const files = await splitGguf('llama', 'm', 3);
    const names = Object.keys(files);
    await expect(describeFiles(files)).resolves.toMatchObject({ precision: 'f16' });
    await expect(describeFiles({ ...files, [names[1]]: null })).rejects.toThrow(
      /00002-of-00003.gguf is missing/,
    );
    await expect(describeOne(files[names[0]])).rejects.toThrow(/part 1 of 3/);
  });
});
