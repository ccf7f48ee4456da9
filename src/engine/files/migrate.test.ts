import { unzipSync } from 'fflate';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { DiskFolder } from '../hosts/node/disk-folder.ts';
import { loadLocalModel } from '../hosts/node/host.ts';
import { startMockHub } from '../testing/mock-hub.ts';
import { entropyError, fixture, idsOf, TINY_REFERENCE } from '../testing/reference.ts';
import { useScratch } from '../testing/scratch.ts';
import { PEFT_REFERENCE } from '../testing/tiny-adapters.ts';
import { writeFiles } from '../testing/tiny-model.ts';

// What `ask` at that commit left in its cache, without the checkpoints.
const INSTALLED = unzipSync(fixture('installed-at-42a8897.zip'));
const LLAMA = 'tiny%2Fllama%40main%3Af32';
const folderOf = useScratch();
let converted;

beforeEach(async () => {
  const closed = await startMockHub();
  await closed.close();
  process.env.HF_ENDPOINT = closed.url;
  process.env.SECOND_THOUGHT_CACHE = folderOf();
  converted = writeFiles(join(process.env.SECOND_THOUGHT_CACHE, 'converted'), INSTALLED);
});

async function errorOf(model, precision, { greedyIds, entropyBits }, onProgress?) {
  const loaded = await loadLocalModel(model, { precision, onProgress });
  const { tokens } = await loaded.score(TINY_REFERENCE.promptIds, greedyIds);
  if (precision !== 'q8')
    expect(idsOf(tokens.map((token) => token.alternatives[0]))).toEqual(greedyIds);
  return entropyError(tokens, entropyBits);
}

it.each([
  ['tiny/llama', 'f32', TINY_REFERENCE.cases.llama, 0.001],
  ['tiny/qwen2', 'q8', TINY_REFERENCE.cases.qwen2, 0.2],
  ['tiny/lora', null, PEFT_REFERENCE.cases.dora, 0.001],
])(
  '%s at %s, as the release installed it, answers with no network',
  async (model, precision, expected, limit) => {
    for (const isFirst of [true, false]) {
      const phases = new Set();
      expect(
        await errorOf(model, precision, expected, ({ phase }) => phases.add(phase)),
      ).toBeLessThan(limit);
      expect(phases.has('converting')).toBe(isFirst);
    }
  },
);

it('keeps the name of the weights, and frees more than half of their room', async () => {
  const folder = new DiskFolder(join(converted, LLAMA));
  const before = await folder.heldBytes();
  const { info } = await loadLocalModel('tiny/llama', { precision: 'f32' });
  const { weightsChecksum } = JSON.parse(
    Buffer.from(INSTALLED[`${LLAMA}/second-thought.json`]).toString(),
  );
  expect(info.weightsChecksum).toBe(weightsChecksum);
  expect(await folder.heldBytes()).toBeLessThan(before / 2);
  expect(readdirSync(join(converted, LLAMA, 'onnx'))).toEqual([]);
});

it('loses nothing when it has no room, or is cut short', async () => {
  const answer = (onProgress?) =>
    errorOf('tiny/llama', 'f32', TINY_REFERENCE.cases.llama, onProgress);
  vi.spyOn(DiskFolder.prototype, 'freeBytes').mockResolvedValueOnce(10);
  await expect(answer()).rejects.toThrow(/rewritten for this version.*needs 0.2 MB/);
  await expect(
    answer(() => {
      throw new Error('Killed');
    }),
  ).rejects.toThrow('Killed');
  expect(await answer()).toBeLessThan(0.001);
});

it('does not carry damage over', async () => {
  const name = `${LLAMA}/onnx/model.onnx_data`;
  writeFiles(converted, { [name]: INSTALLED[name].map((byte, at) => (at === 999 ? ~byte : byte)) });
  await expect(loadLocalModel('tiny/llama', { precision: 'f32' })).rejects.toThrow(
    /damaged.*could not be reached/,
  );
});
