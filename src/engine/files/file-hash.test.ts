import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { matchesHubHash } from './file-hash.ts';

const PIECE_BYTES = 8 * 2 ** 20;
const bytes = Buffer.alloc(PIECE_BYTES + 5, 'weights');

it.each([
  ['sha256', ''],
  ['sha1', `blob ${bytes.length}\0`],
])('checks a %s from the hub a piece at a time', async (algorithm, header) => {
  const hash = createHash(algorithm).update(header).update(bytes).digest('hex');
  const lengths = [];
  const read = async (offset, length) => {
    lengths.push(length);
    return bytes.subarray(offset, offset + length);
  };
  expect(await matchesHubHash({ size: bytes.length, read }, hash)).toBe(true);
  expect(lengths).toEqual([PIECE_BYTES, 5]);
  expect(await matchesHubHash({ size: bytes.length - 1, read }, hash)).toBe(false);
});
