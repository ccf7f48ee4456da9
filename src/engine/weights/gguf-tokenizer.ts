import * as v from 'valibot';
import { Fault } from '../fault.ts';
import type { TokenizerSource } from '../runtime/tokenizer.ts';
import type { AddedToken, ByteLevelBpe, Vocabulary } from '../runtime/vocabulary.ts';

/** What a GGUF file means by the name in `tokenizer.ggml.pre`. It holds only the name. */
interface SplitRule extends Pick<ByteLevelBpe, 'splits' | 'ignoreMerges'> {
  /** Whether a start token is added, if the file does not say. */
  addsStart: boolean;
}

const raw = String.raw;

// JavaScript's \s takes in U+FEFF and leaves out U+0085, unlike that of the models' makers.
const SPACE = raw`\p{White_Space}`;
const SPACES = [raw`${SPACE}+(?!\P{White_Space})`, `${SPACE}+`];
const BREAKS = raw`${SPACE}*[\r\n]+`;
const SIGNS = raw` ?[^${SPACE}\p{L}\p{N}]+`;
const LEAD = raw`[^\r\n\p{L}\p{N}]?`;
const CONTRACTION = `'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL])`;
const DIGIT = raw`\p{N}`;
const THREE_DIGITS = raw`\p{N}{1,3}`;
// As in llama.cpp, only A to Z have a case: other letters count as both.
const UPPER = raw`(?:(?![a-z])[\p{L}\p{M}])`;
const LOWER = raw`(?:(?![A-Z])[\p{L}\p{M}])`;

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'gu');
}

const GPT_2 = anyOf(`'(?:[stmd]|[rv]e|ll)`, raw` ?\p{L}+`, raw` ?\p{N}+`, SIGNS, ...SPACES);

function gpt4(digits: string): RegExp {
  return anyOf(CONTRACTION, raw`${LEAD}\p{L}+`, digits, raw`${SIGNS}[\r\n]*`, BREAKS, ...SPACES);
}

/** Also splits where a capital follows a small letter. */
function byCase(digits: string, ending = ''): RegExp {
  const words = [`${UPPER}*${LOWER}+`, `${UPPER}+${LOWER}*`].map((word) => LEAD + word + ending);
  return anyOf(...words, digits, raw`${SIGNS}[\r\n/]*`, BREAKS, ...SPACES);
}

const RULES: [names: string[], splits: RegExp[], flags?: Partial<SplitRule>][] = [
  [['default'], [anyOf(raw`[\p{P}$+<=>^~|]+`), GPT_2, anyOf(`${DIGIT}+`), anyOf('[0-9]{3}')]],
  [['gpt-2', 'phi-2', 'granite-docling'], [GPT_2]],
  [
    ['smollm', 'refact', 'starcoder'],
    [anyOf(DIGIT), GPT_2],
  ],
  [['smaug-bpe', 'dbrx'], [gpt4(THREE_DIGITS)]],
  [
    ['llama-bpe', 'llama3', 'llama-v3', 'falcon3'],
    [gpt4(THREE_DIGITS)],
    { ignoreMerges: true, addsStart: true },
  ],
  [['qwen2', 'deepseek-r1-qwen'], [gpt4(DIGIT)]],
  [['minicpm5'], [anyOf(THREE_DIGITS), gpt4(`${DIGIT}+`)], { ignoreMerges: true }],
  [['tekken', 'pixtral'], [byCase(DIGIT)], { ignoreMerges: true, addsStart: true }],
  [['gpt-4o'], [byCase(THREE_DIGITS, `(?:${CONTRACTION})?`)]],
];

function splitRule(name: string): SplitRule | null {
  const rule = RULES.find(([names]) => names.includes(name));
  return rule ? { splits: rule[1], ignoreMerges: false, addsStart: false, ...rule[2] } : null;
}

type Metadata = Record<string, unknown>;

const PREFIX = 'tokenizer.ggml.';
const TEMPLATE = 'tokenizer.chat_template';

// Every text is searched for each added token. Gemma 3 has about 6,400.
const MAX_ADDED_TOKENS = 65_536;
const MAX_NAME_LENGTH = 40;

const TYPE = { unknown: 2, control: 3, userDefined: 4 };

/** Files often name only one end token, or give these the type of an ordinary one. */
const END_TOKENS = new Set([
  '<|im_end|>',
  '<|endoftext|>',
  '<|end_of_text|>',
  '<|end|>',
  '<|eot|>',
  '<|eot_id|>',
  '<|eom_id|>',
  '<end_of_turn>',
  '<end_of_utterance>',
  '<eos>',
  '<EOT>',
  '[EOT]',
  '[EOS]',
  '<｜end▁of▁sentence｜>',
  '<|fim_pad|>',
  '<fim_pad>',
  '<|repo_name|>',
  '<reponame>',
  '<|file_sep|>',
]);
/** An end token in Llama 2 and Phi-3, but a piece of HTML in Gemma and Qwen. */
const END_OR_TAG = '</s>';

/** Phi-3's added tokens swallow the white space after them, but for these. No key says so. */
const PHI_3_KEEPS_SPACE = ['<unk>', '<s>', '<|endoftext|>'];

const Text = v.optional(v.string());
const Flag = v.optional(v.boolean());
const isString = (item: unknown): boolean => typeof item === 'string';

/** Checks in place: `v.array` would copy the list, and make an object for each item. */
function listOf<Item>(
  isItem: (item: unknown) => boolean,
  length?: number,
): v.GenericSchema<Item[]> {
  return v.custom<Item[]>(
    (list) => Array.isArray(list) && list.length === (length ?? list.length) && list.every(isItem),
  );
}

/** Checks a GGUF file's tokenizer keys and describes its tokenizer. It builds and copies nothing large. */
export function ggufTokenizer(metadata: Metadata): TokenizerSource {
  const kind = read(metadata, 'model', v.string());
  if (kind !== 'gpt2' && kind !== 'llama') throw unimplemented('tokenizer', kind);
  const tokens = read(metadata, 'tokens', listOf<string>(isString));
  if (tokens.length === 0) throw malformed(`${PREFIX}tokens`);
  const types =
    read(metadata, 'token_type', v.optional(listOf<number>(Number.isInteger, tokens.length))) ?? [];
  const { model, addsStart } =
    kind === 'gpt2' ? readBpe(metadata, types) : readSentencePiece(metadata, tokens);

  const Id = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)));
  const idOf = (name: string, usual?: number): number | undefined => {
    const id = read(metadata, `${name}_token_id`, Id) ?? (kind === 'llama' ? usual : undefined);
    // Converters write "none" as -1, unsigned.
    return id !== undefined && id < tokens.length ? id : undefined;
  };
  const [bos, eos] = [idOf('bos', 1), idOf('eos', 2)];
  const wantsStart = read(metadata, 'add_bos_token', Flag) ?? addsStart;
  if (wantsStart && bos === undefined) throw malformed(`${PREFIX}bos_token_id`);

  const { added, endIds } = findAdded(
    tokens,
    types,
    /phi-?3/i.test(String(metadata['general.name'])),
  );
  const namedEnds = [eos, idOf('eot'), idOf('eom')].filter((id) => id !== undefined);
  const template = metadata[TEMPLATE] ?? metadata[`${TEMPLATE}.default`];
  if (!v.is(Text, template)) throw malformed(TEMPLATE);
  const textOf = (id?: number): string | undefined => (id === undefined ? undefined : tokens[id]);
  return {
    vocabulary: { tokens, added, startId: wantsStart ? bos! : null, model },
    settings: { chat_template: template, bos_token: textOf(bos), eos_token: textOf(eos) },
    endIds: [...new Set([...namedEnds, ...endIds])],
  };
}

interface Reading {
  model: Vocabulary['model'];
  /** This default applies unless the file says otherwise. */
  addsStart: boolean;
}

function readBpe(metadata: Metadata, types: number[]): Reading {
  const name = read(metadata, 'pre', Text) || 'default';
  const rule = splitRule(name);
  if (!rule) throw unimplemented('pre-tokenizer', name);
  const { addsStart, ...splitting } = rule;
  const Merges = listOf<string>(isString);
  // The converter writes none for a vocabulary of single bytes.
  const isBytes = types.length < 1024 && types.filter((type) => type === 1).length <= 256;
  const merges = read(metadata, 'merges', isBytes ? v.optional(Merges) : Merges) ?? [];
  return { model: { kind: 'bpe', merges, ...splitting }, addsStart };
}

function readSentencePiece(metadata: Metadata, tokens: string[]): Reading {
  // Without byte tokens, a character outside the vocabulary would vanish from the prompt.
  if (!tokens.includes('<0xFF>')) throw unimplemented('tokenizer', 'llama without byte fallback');
  const scores = read(metadata, 'scores', listOf<number>(Number.isFinite, tokens.length));
  const spacePrefix = read(metadata, 'add_space_prefix', Flag) ?? true;
  return { model: { kind: 'sentencepiece', scores, spacePrefix }, addsStart: true };
}

function findAdded(
  tokens: string[],
  types: number[],
  isPhi3: boolean,
): { added: AddedToken[]; endIds: number[] } {
  const added: AddedToken[] = [];
  const endIds: number[] = [];
  tokens.forEach((token, id) => {
    const type = types[id];
    const isBracketed = token[0] === '<' || token[0] === '[';
    const isEnd =
      isBracketed &&
      (END_TOKENS.has(token) || (token === END_OR_TAG && (isPhi3 || type === TYPE.control)));
    const control = isEnd || type === TYPE.control || type === TYPE.unknown;
    if (!token || !(control || type === TYPE.userDefined || token === END_OR_TAG)) return;
    if (added.length === MAX_ADDED_TOKENS) throw malformed(`${PREFIX}token_type`);
    added.push({ id, control, stripsRight: isPhi3 && !PHI_3_KEEPS_SPACE.includes(token) });
    if (isEnd) endIds.push(id);
  });
  return { added, endIds };
}

function read<Value>(metadata: Metadata, name: string, schema: v.GenericSchema<Value>): Value {
  const value = metadata[PREFIX + name];
  if (!v.is(schema, value)) throw malformed(PREFIX + name);
  return value;
}

function malformed(key: string): Fault {
  return new Fault(
    'unsupported-model',
    `This GGUF file's tokenizer cannot be read: ${key} is missing or malformed. Download the file again, or choose another.`,
  );
}

function unimplemented(part: string, name: string): Fault {
  return new Fault(
    'unsupported-model',
    `This GGUF file needs the ${part} "${name.slice(0, MAX_NAME_LENGTH)}", which is not implemented. Choose another model, or this one's safetensors checkpoint.`,
  );
}
