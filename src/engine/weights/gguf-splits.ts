import type { ByteLevelBpe } from '../runtime/vocabulary.ts';

/** What a GGUF file means by the name in `tokenizer.ggml.pre`. It holds only the name. */
export interface SplitRule extends Pick<ByteLevelBpe, 'splits' | 'ignoreMerges'> {
  /** For a file that does not say whether a start token is added. */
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

export function splitRule(name: string): SplitRule | null {
  const rule = RULES.find(([names]) => names.includes(name));
  return rule ? { splits: rule[1], ignoreMerges: false, addsStart: false, ...rule[2] } : null;
}
