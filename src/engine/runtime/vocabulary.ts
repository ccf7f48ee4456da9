import type { Codec } from './codec.ts';

/** Two neighbouring symbols that could merge, and their length when that was found. */
interface Pair {
  rank: number;
  left: number;
  length: number;
}

/**
 * The loop of byte-pair encoding: joins the neighbours of lowest rank, the leftmost first, until no
 * pair has a rank. It uses a heap, as SentencePiece merges a whole text and not word by word.
 */
function mergePairs(
  text: string,
  rankOf: (left: string, right: string) => number | undefined,
): string[] {
  const symbols = [...text];
  const next = symbols.map((_, at) => at + 1);
  const previous = symbols.map((_, at) => at - 1);
  const heap: Pair[] = [];
  const offer = (left: number): void => {
    if (left < 0 || next[left] === symbols.length) return;
    const [first, second] = [symbols[left], symbols[next[left]]];
    const rank = rankOf(first, second);
    if (rank !== undefined) push(heap, { rank, left, length: first.length + second.length });
  };
  symbols.forEach((_, at) => offer(at));
  while (heap.length > 0) {
    const { left, length } = pop(heap);
    const right = next[left];
    // Symbols only grow or vanish, so a pair of another length has changed since it was offered.
    if (!symbols[left] || !symbols[right]) continue;
    if (symbols[left].length + symbols[right].length !== length) continue;
    symbols[left] += symbols[right];
    symbols[right] = '';
    next[left] = next[right];
    previous[next[left]] = left;
    offer(previous[left]);
    offer(left);
  }
  return symbols.filter(Boolean);
}

function precedes(one: Pair, other: Pair): boolean {
  return one.rank === other.rank ? one.left < other.left : one.rank < other.rank;
}

function push(heap: Pair[], pair: Pair): void {
  let at = heap.length;
  for (; at > 0 && precedes(pair, heap[(at - 1) >> 1]); at = (at - 1) >> 1) {
    heap[at] = heap[(at - 1) >> 1];
  }
  heap[at] = pair;
}

function pop(heap: Pair[]): Pair {
  const first = heap[0];
  const last = heap.pop()!;
  if (heap.length === 0) return first;
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], last)) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}

/**
 * Finds a string's place in a list; of equal strings, the first. For 280,000 merges this hash table
 * is several times quicker to fill than a Map, and a fraction of its size.
 */
function indexStrings(strings: string[]): (text: string) => number | undefined {
  const bits = 32 - Math.clz32(2 * strings.length + 1);
  const mask = 2 ** bits - 1;
  const places = new Int32Array(mask + 1).fill(-1);
  // The seed is random, so that no file can be made whose strings all collide.
  const seed = (Math.random() * 2 ** 32) | 0;
  const slotOf = (text: string): number => {
    let hash = seed;
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    while (places[slot] >= 0 && strings[places[slot]] !== text) slot = (slot + 1) & mask;
    return slot;
  };
  for (let at = strings.length - 1; at >= 0; at--) places[slotOf(strings[at])] = at;
  return (text) => {
    const place = places[slotOf(text)];
    return place < 0 ? undefined : place;
  };
}

/** A token that is found in a text before any splitting or merging, and is spelt as it is. */
export interface AddedToken {
  id: number;
  control: boolean;
  /** Swallows the white space after it. */
  stripsRight: boolean;
}

export interface ByteLevelBpe {
  kind: 'bpe';
  /** Each is two symbols with a space between, in order of rank. */
  merges: string[];
  /**
   * These pre-tokenizer patterns are applied in turn. Both the matches and the text between them
   * become words.
   */
  splits: RegExp[];
  /** A word that is a token skips merging. */
  ignoreMerges: boolean;
}

interface SentencePiece {
  kind: 'sentencepiece';
  scores: number[];
  /** Puts a space before the text, and after each added token. */
  spacePrefix: boolean;
}

/** A tokenizer as plain lists, which are used as they are, uncopied. */
export interface Vocabulary {
  tokens: string[];
  added: AddedToken[];
  startId: number | null;
  model: ByteLevelBpe | SentencePiece;
}

type IdOf = Codec['idOf'];

/** Encodes and decodes the ordinary text between added tokens. */
interface TextModel {
  encode(text: string, continues: boolean): number[];
  bytesOf(token: string): Iterable<number>;
}

const SPACE = '\u2581';
const BYTE_TOKEN = /^<0x[0-9A-F]{2}>$/;

const utf8 = new TextEncoder();
const fromUtf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** GPT-2's alphabet: a printable byte stands for itself, and the others count up from U+0100. */
const LETTERS: string[] = [];
for (let byte = 0, spare = 256; byte < 256; byte++) {
  const isPrintable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  LETTERS.push(String.fromCharCode(isPrintable ? byte : spare++));
}
const BYTES = new Map(LETTERS.map((letter, byte) => [letter, byte]));

export function vocabularyCodec({ tokens, added, startId, model }: Vocabulary): Codec {
  const idOf = indexStrings(tokens);
  const textModel = model.kind === 'bpe' ? byteLevel(model, idOf) : sentencePiece(model, idOf);
  const addedIds = new Set(added.map(({ id }) => id));
  const longestFirst = added.toSorted((a, b) => tokens[b.id].length - tokens[a.id].length);
  const bytesOf = (id: number): Iterable<number> =>
    addedIds.has(id) ? utf8.encode(tokens[id]) : textModel.bytesOf(tokens[id] ?? '');
  return {
    size: tokens.length,
    startId,
    controls: added.filter(({ control }) => control).map(({ id }) => tokens[id]),
    added: added.filter(({ control }) => !control).map(({ id }) => tokens[id]),
    idOf,
    encode(text, continues) {
      let parts: (string | number)[] = [text];
      for (const token of longestFirst) {
        const content = tokens[token.id];
        if (text.includes(content)) parts = parts.flatMap((part) => cutAt(part, content, token));
      }
      return parts.flatMap((part, at) => {
        if (typeof part === 'number') return part;
        return part ? textModel.encode(part, continues && at === 0) : [];
      });
    },
    decode: (ids) => fromUtf8.decode(Uint8Array.from(ids.flatMap((id) => [...bytesOf(id)]))),
  };
}

function cutAt(part: string | number, content: string, token: AddedToken): (string | number)[] {
  if (typeof part === 'number') return [part];
  return part.split(content).flatMap((text, at) => {
    if (at === 0) return text;
    return [token.id, token.stripsRight ? text.replace(/^[ \t-\r]+/, '') : text];
  });
}

function byteLevel({ merges, splits, ignoreMerges }: ByteLevelBpe, idOf: IdOf): TextModel {
  const placeOf = indexStrings(merges);
  const rankOf = (left: string, right: string): number | undefined => placeOf(`${left} ${right}`);
  const encodeWord = (word: string): number[] => {
    let mapped = '';
    for (const byte of utf8.encode(word)) mapped += LETTERS[byte];
    const whole = ignoreMerges ? idOf(mapped) : undefined;
    if (whole !== undefined) return [whole];
    // SmolLM2 has no token for some control bytes. They are left out, as its makers' code does.
    return mergePairs(mapped, rankOf).flatMap(
      (symbol) => idOf(symbol) ?? [...symbol].flatMap((letter) => idOf(letter) ?? []),
    );
  };
  return {
    encode: (text) =>
      splits
        .reduce((words, split) => words.flatMap((word) => isolate(word, split)), [text])
        .flatMap(encodeWord),
    bytesOf: (token) =>
      [...token].flatMap((letter) => BYTES.get(letter) ?? [...utf8.encode(letter)]),
  };
}

function isolate(text: string, split: RegExp): string[] {
  const words: string[] = [];
  let end = 0;
  for (const { 0: word, index } of text.matchAll(split)) {
    if (index > end) words.push(text.slice(end, index));
    words.push(word);
    end = index + word.length;
  }
  if (end < text.length) words.push(text.slice(end));
  return words;
}

function sentencePiece({ scores, spacePrefix }: SentencePiece, idOf: IdOf): TextModel {
  const rankOf = (left: string, right: string): number | undefined => {
    const id = idOf(left + right);
    return id === undefined ? undefined : -scores[id];
  };
  const fallBack = (symbol: string): number[] =>
    [...utf8.encode(symbol)].flatMap((byte) => idOf(byteToken(byte)) ?? []);
  return {
    encode(text, continues) {
      const mapped = (spacePrefix && !continues ? SPACE : '') + text.replaceAll(' ', SPACE);
      return mergePairs(mapped, rankOf).flatMap((symbol) => idOf(symbol) ?? fallBack(symbol));
    },
    bytesOf: (token) =>
      BYTE_TOKEN.test(token)
        ? [Number(token.slice(1, -1))]
        : utf8.encode(token.replaceAll(SPACE, ' ')),
  };
}

function byteToken(byte: number): string {
  return `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`;
}
