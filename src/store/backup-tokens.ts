import { inflateSync } from 'fflate';
import { unpackTokens } from './token-packing.ts';

/** The 32,768 tokens of the longest answer take about 3 MB. */
const MOST_UNPACKED_BYTES = 32e6;
const MOST_INFLATION = 1032;
const WORD_BYTES = 4;

/**
 * How many tokens these bytes hold, or null where `packTokens` did not write them. `unpackTokens`
 * trusts the counts in its input, so they are first held against the room that there is.
 */
export function countPackedTokens(packed: Uint8Array): number | null {
  try {
    if (!countsFit(inflateWithinLimit(packed))) return null;
    const tokens = unpackTokens(packed);
    const isWhole = tokens.every(
      (token) =>
        Number.isFinite(token.entropyBits) &&
        [token, ...token.alternatives].every(
          ({ id, text, logprob }) => id >= 0 && typeof text === 'string' && logprob < Infinity,
        ),
    );
    return isWhole ? tokens.length : null;
  } catch {
    return null;
  }
}

/** Nothing, where there is too much. */
function inflateWithinLimit(packed: Uint8Array): Uint8Array {
  if (packed.length * MOST_INFLATION <= MOST_UNPACKED_BYTES) return inflateSync(packed);
  const bytes = inflateSync(packed, { out: new Uint8Array(MOST_UNPACKED_BYTES + 1) });
  return bytes.length > MOST_UNPACKED_BYTES ? new Uint8Array() : bytes;
}

/** The first word counts the tokens, and the next ones the alternatives of each. */
function countsFit(bytes: Uint8Array): boolean {
  if (bytes.length < WORD_BYTES) return false;
  const words = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  if (words === 0 || WORD_BYTES * (1 + words) > bytes.length) return false;
  const word = (index: number): number =>
    [0, 1, 2, 3].reduce(
      (sum, plane) => sum + bytes[WORD_BYTES + plane * words + index] * 256 ** plane,
      0,
    );
  const tokens = word(0);
  let used = 1 + tokens;
  for (let token = 1; token <= tokens && used <= words; token++) used += word(token) + 1;
  return used <= words;
}
