import { Tokenizer } from '@huggingface/tokenizers';

/** Encodes text as ids and decodes it, whether the tokenizer came from tokenizer.json or a GGUF file. */
export interface Codec {
  /** One more than the highest id. */
  readonly size: number;
  readonly startId: number | null;
  /** The tokens that a message must not be able to spell. */
  readonly controls: string[];
  /** The other tokens that are found in a text before it is split, such as `<think>`. */
  readonly added: string[];
  idOf(token: string): number | undefined;
  /** Adds no start token. `continues` says that the text is the rest of one, cut anywhere. */
  encode(text: string, continues: boolean): number[];
  /** Decodes as if in the middle of a text, where no tokenizer strips a leading space. */
  decode(ids: number[]): string;
}

interface PreTokenizer {
  type: string;
  pretokenizers?: PreTokenizer[];
  individual_digits?: boolean;
}

/** Reads tokenizer.json, with tokenizer_config.json as `settings`. */
export function jsonCodec(definition: object, settings: object): Codec {
  const { pre_tokenizer: splitter } = definition as { pre_tokenizer?: PreTokenizer | null };
  const patched = splitter ? { ...definition, pre_tokenizer: widenDigits(splitter) } : definition;
  const inner = new Tokenizer(patched, settings);
  const encode = (text: string): number[] => inner.encode(text, { add_special_tokens: false }).ids;
  const decode = (ids: number[]): string =>
    inner.decode(ids, { clean_up_tokenization_spaces: false });
  const anchor = encode('a');
  const anchorLength = decode(anchor).length;
  const [first] = inner.encode('a').ids;
  const added = [...inner.get_added_tokens_decoder().values()];
  return {
    size: inner.model!.vocab.length,
    startId: first === anchor[0] ? null : first,
    controls: added.filter(({ special }) => special).map(({ content }) => content),
    added: added.filter(({ special }) => !special).map(({ content }) => content),
    idOf: (token) => inner.token_to_id(token),
    encode,
    decode: (ids) => decode([...anchor, ...ids]).slice(anchorLength),
  };
}

/** The library's `Digits` knows only 0 to 9. Models were trained with one that knows ½ and ٣ too. */
function widenDigits(step: PreTokenizer): object {
  if (step.pretokenizers) return { ...step, pretokenizers: step.pretokenizers.map(widenDigits) };
  if (step.type !== 'Digits') return step;
  const pattern = { Regex: step.individual_digits ? '\\p{N}' : '\\p{N}+' };
  return { type: 'Split', pattern, behavior: 'Isolated', invert: false };
}
