import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import type { Alternative, Token } from '../engine/model.ts';

// Before it is deflated, the layout is: the count of 32-bit words; the words, column after column
// and byte plane after byte plane, so that like bytes lie together; the distinct texts, as JSON.
const WORD_BYTES = 4;
const FIRST_USE = 0;

/**
 * A cache by last token. A stage is saved when it ends and again with its trace, but packed once.
 */
const lastPacked = new WeakMap<Token, { tokens: Token[]; bytes: Uint8Array }>();

/**
 * Packs tokens into bytes. Ids and texts are exact; log-probabilities and entropy become float32.
 */
export function packTokens(tokens: readonly Token[]): Uint8Array {
  const last = tokens.at(-1);
  const known = last && lastPacked.get(last);
  const isSame = known?.tokens.length === tokens.length;
  if (isSame && known.tokens.every((token, at) => token === tokens[at])) return known.bytes;
  const bytes = pack(tokens);
  if (last) lastPacked.set(last, { tokens: [...tokens], bytes });
  return bytes;
}

function pack(tokens: readonly Token[]): Uint8Array {
  const choices: Alternative[] = [];
  for (const token of tokens) choices.push(...token.alternatives, token);
  const { references, distinct } = tabulate(choices);
  const words = joined([
    [tokens.length],
    tokens.map(({ alternatives }) => alternatives.length),
    references,
    distinct.map(({ id }) => id),
    floatBits(tokens.map(({ entropyBits }) => entropyBits)),
    floatBits(choices.map(({ logprob }) => logprob)),
  ]);
  const texts = strToU8(JSON.stringify(distinct.map(({ text }) => text)));

  const bytes = new Uint8Array(WORD_BYTES + words.byteLength + texts.length);
  new DataView(bytes.buffer).setUint32(0, words.length);
  words.forEach((word, index) => {
    for (let plane = 0; plane < WORD_BYTES; plane++) {
      bytes[WORD_BYTES + plane * words.length + index] = word >>> (8 * plane);
    }
  });
  bytes.set(texts, WORD_BYTES + words.byteLength);
  return deflateSync(bytes);
}

/** Counts the tokens without unpacking them. The first word holds the count. */
export function packedLength(packed: Uint8Array): number {
  const bytes = inflateSync(packed);
  const words = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  return [0, 1, 2, 3].reduce((sum, at) => sum + bytes[WORD_BYTES + at * words] * 256 ** at, 0);
}

export function unpackTokens(packed: Uint8Array): Token[] {
  const bytes = inflateSync(packed);
  const words = new Uint32Array(new DataView(bytes.buffer, bytes.byteOffset).getUint32(0));
  for (let plane = 0; plane < WORD_BYTES; plane++) {
    for (let index = 0; index < words.length; index++) {
      words[index] |= bytes[WORD_BYTES + plane * words.length + index] << (8 * plane);
    }
  }
  const texts: string[] = JSON.parse(strFromU8(bytes.subarray(WORD_BYTES + words.byteLength)));

  let offset = 1;
  const column = (length: number): Uint32Array => words.slice(offset, (offset += length));
  const counts = column(words[0]);
  const references = column(counts.reduce((sum, count) => sum + count + 1, 0));
  const ids = column(texts.length);
  const entropies = new Float32Array(column(counts.length).buffer);
  const logprobs = new Float32Array(column(references.length).buffer);

  let [position, used] = [0, 0];
  const nextChoice = (): Alternative => {
    const entry = references[position] === FIRST_USE ? used++ : references[position] - 1;
    return { id: ids[entry], text: texts[entry], logprob: logprobs[position++] };
  };
  return Array.from(counts, (length, index) => {
    const alternatives = Array.from({ length }, nextChoice);
    return { ...nextChoice(), entropyBits: entropies[index], alternatives };
  });
}

/** One id can have several texts, where it completes a character, so an entry is the pair. */
function tabulate(choices: Alternative[]): { references: number[]; distinct: Alternative[] } {
  const distinct: Alternative[] = [];
  const seen = new Map<string, number>();
  const references = choices.map((choice) => {
    const key = `${choice.id} ${choice.text}`;
    const reference = seen.get(key) ?? FIRST_USE;
    if (reference === FIRST_USE) seen.set(key, distinct.push(choice));
    return reference;
  });
  return { references, distinct };
}

function floatBits(values: number[]): Uint32Array {
  return new Uint32Array(new Float32Array(values).buffer);
}

function joined(columns: ArrayLike<number>[]): Uint32Array {
  const words = new Uint32Array(columns.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const column of columns) {
    words.set(column, offset);
    offset += column.length;
  }
  return words;
}

/** The 32,768 tokens of the longest answer take about 3 MB. */
const MAX_UNPACKED_BYTES = 32e6;
const MAX_INFLATION = 1032;

/**
 * Counts the tokens in untrusted bytes, or returns null if `packTokens` did not write them.
 * `unpackTokens` trusts the counts in its input, so they are first checked against its size.
 */
export function countPackedTokens(packed: Uint8Array): number | null {
  try {
    if (!countsFit(inflateWithinLimit(packed))) return null;
    const tokens = unpackTokens(packed);
    const isValid = tokens.every(
      (token) =>
        Number.isFinite(token.entropyBits) &&
        [token, ...token.alternatives].every(
          ({ id, text, logprob }) => id >= 0 && typeof text === 'string' && logprob < Infinity,
        ),
    );
    return isValid ? tokens.length : null;
  } catch {
    return null;
  }
}

/** Returns no bytes if they would exceed the limit. */
function inflateWithinLimit(packed: Uint8Array): Uint8Array {
  if (packed.length * MAX_INFLATION <= MAX_UNPACKED_BYTES) return inflateSync(packed);
  const bytes = inflateSync(packed, { out: new Uint8Array(MAX_UNPACKED_BYTES + 1) });
  return bytes.length > MAX_UNPACKED_BYTES ? new Uint8Array() : bytes;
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
