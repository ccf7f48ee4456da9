import type { Codec } from './codec.ts';
import { mergePairs } from './merge-pairs.ts';
import { indexStrings } from './string-index.ts';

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
  /** Applied in turn. Both the matches and the text between them become words. */
  splits: RegExp[];
  /** A word that is a token skips merging. */
  ignoreMerges: boolean;
}

export interface SentencePiece {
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

/** How ordinary text, between added tokens, is spelt. */
interface Spelling {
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
  const spelling = model.kind === 'bpe' ? byteLevel(model, idOf) : sentencePiece(model, idOf);
  const addedIds = new Set(added.map(({ id }) => id));
  const longestFirst = added.toSorted((a, b) => tokens[b.id].length - tokens[a.id].length);
  const bytesOf = (id: number): Iterable<number> =>
    addedIds.has(id) ? utf8.encode(tokens[id]) : spelling.bytesOf(tokens[id] ?? '');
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
        return part ? spelling.encode(part, continues && at === 0) : [];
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

function byteLevel({ merges, splits, ignoreMerges }: ByteLevelBpe, idOf: IdOf): Spelling {
  const placeOf = indexStrings(merges);
  const rankOf = (left: string, right: string): number | undefined => placeOf(`${left} ${right}`);
  const encodeWord = (word: string): number[] => {
    let spelt = '';
    for (const byte of utf8.encode(word)) spelt += LETTERS[byte];
    const whole = ignoreMerges ? idOf(spelt) : undefined;
    if (whole !== undefined) return [whole];
    // SmolLM2 has no token for some control bytes. They are left out, as its makers' code does.
    return mergePairs(spelt, rankOf).flatMap(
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

function sentencePiece({ scores, spacePrefix }: SentencePiece, idOf: IdOf): Spelling {
  const rankOf = (left: string, right: string): number | undefined => {
    const id = idOf(left + right);
    return id === undefined ? undefined : -scores[id];
  };
  const fallBack = (symbol: string): number[] =>
    [...utf8.encode(symbol)].flatMap((byte) => idOf(byteToken(byte)) ?? []);
  return {
    encode(text, continues) {
      const spelt = (spacePrefix && !continues ? SPACE : '') + text.replaceAll(' ', SPACE);
      return mergePairs(spelt, rankOf).flatMap((symbol) => idOf(symbol) ?? fallBack(symbol));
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
