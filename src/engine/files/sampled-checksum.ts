import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Folder } from './folder.ts';

const SAMPLES = 64;
const SAMPLE_BYTES = 16_384;

/** Tells one training run's weights from another's without reading gigabytes. No integrity check. */
export async function sampledChecksum(folder: Folder, names: string[]): Promise<string> {
  const hash = sha256.create();
  for (const name of names) {
    const file = (await folder.open(name))!;
    for (let index = 0; index < SAMPLES; index++) {
      const offset = Math.floor((index * file.size) / SAMPLES);
      hash.update(await file.read(offset, Math.min(SAMPLE_BYTES, file.size - offset)));
    }
  }
  return bytesToHex(hash.digest()).slice(0, 16);
}
