import type { Message, ModelInfo, RenderOptions } from '../model.ts';
import { ChatTemplate, chooseTemplate } from './chat-template.ts';
import { jsonCodec, type Codec } from './codec.ts';
import { vocabularyCodec, type Vocabulary } from './vocabulary.ts';

// This character is invisible. `render` puts it inside any control token that a message spells out,
// and `encode`
// splits there, so that such text reaches the model as text and cannot open or close a turn.
const WORD_JOINER = '\u2060';

// Makers leave `<think>` and `<tool_call>` unmarked, so that decoding keeps them. Gemma also has
// tokens for HTML, which steer nothing and are how it learned to read a page.
const TAG = /^(?:<\S+>|\[\/?[A-Z_]+\])$/;
const HTML_TAG =
  /^<\/?(?:[abipsu]|em|h[1-6]|t[dhr]|t(?:able|head|body|foot)|caption|blockquote|strong|su[bp]|code|html|body|img|span|div|[ou]l|li|br)>$/;

const SPEAKERS = { system: '', user: 'Question: ', assistant: 'Answer: ' };

/** `definition` is tokenizer.json; a GGUF file gives a `vocabulary` in its place. */
export type TokenizerSource = ({ definition: object } | { vocabulary: Vocabulary }) & {
  /** tokenizer_config.json */
  settings: object;
  /** What the model's other files say ends a reply: ids, lists of ids, or nothing. */
  endIds: unknown[];
};

export class Tokenizer {
  /** One more than the highest id. */
  readonly size: number;
  /** The token that goes before a text, if any. `encode` does not add it. */
  readonly startId: number | null;
  readonly endIds: ReadonlySet<number>;
  private readonly codec: Codec;
  private readonly template: ChatTemplate | null;
  private readonly controls: string[];
  private readonly tags: string[];
  /** What the template closes a reply with, where that is no single token. */
  private readonly spelledEnd?: string;

  constructor(source: TokenizerSource) {
    const settings: Record<string, unknown> = { ...source.settings };
    const codec =
      'vocabulary' in source
        ? vocabularyCodec(source.vocabulary)
        : jsonCodec(source.definition, settings);
    const named = namedTokens(settings);
    const idOf = (token?: string): number | undefined => (token ? codec.idOf(token) : undefined);
    const template = chooseTemplate(settings.chat_template);
    const listed = [settings.additional_special_tokens].flat().map(contentOf);
    this.codec = codec;
    this.size = codec.size;
    this.startId =
      codec.startId ?? (settings.add_bos_token === true ? (idOf(named.bos_token) ?? null) : null);
    this.template = template ? new ChatTemplate(template, named) : null;
    this.controls = [...new Set([...codec.controls, ...Object.values(named), ...listed])].filter(
      Boolean,
    );
    this.tags = codec.added.filter((token) => TAG.test(token) && !HTML_TAG.test(token));
    // A fine-tune often keeps its base's end token in every config, and ends a turn with another.
    const closing = this.template?.afterReply() ?? '';
    const [endOfTurn] = [...this.controls, ...this.tags]
      .filter((token) => token.trim() && closing.startsWith(token))
      .sort((a, b) => b.length - a.length);
    this.spelledEnd = idOf(endOfTurn) === undefined ? /^<[^\s<>]+>/.exec(closing)?.[0] : undefined;
    const ends = [...source.endIds, idOf(named.eos_token), idOf(endOfTurn)];
    this.endIds = new Set(ends.flat().filter(Number.isInteger) as number[]);
  }

  /** What the chat template says about the model. */
  get traits(): Pick<ModelInfo, 'thinking' | 'chatStops'> {
    // A base model has no end of turn, and would go on to invent the next question.
    if (!this.template) return { thinking: false, chatStops: [`\n${SPEAKERS.user.trim()}`] };
    const thinking = this.template.switchesThinking;
    return this.spelledEnd ? { thinking, chatStops: [this.spelledEnd] } : { thinking };
  }

  render(messages: Message[], options: RenderOptions = {}): string {
    const escaped = messages.map((message) => this.escapeControls(message));
    if (this.template) return this.template.render(escaped, options);
    const turns = escaped.map(({ role, content }) => SPEAKERS[role] + content.trim());
    const start = this.startId === null ? '' : this.decode([this.startId]);
    return start + [...turns, SPEAKERS.assistant.trim()].join('\n');
  }

  encode(text: string): number[] {
    return text
      .split(WORD_JOINER)
      .flatMap((piece, at) => (piece ? this.codec.encode(piece, at > 0) : []));
  }

  /** Decodes as if in the middle of a text, where no tokenizer strips a leading space. */
  decode(ids: number[]): string {
    return this.codec.decode(ids);
  }

  private escapeControls({ role, content }: Message): Message {
    // A reply that opens with a tag is the model's own thought or call, which templates look for.
    const opening = content.trimStart();
    const isOwn = role === 'assistant' && this.tags.some((tag) => opening.startsWith(tag));
    const escaped = [...this.controls, ...(isOwn ? [] : this.tags)].reduce((text, control) => {
      if (!text.includes(control)) return text;
      const [first] = control;
      return text.replaceAll(control, () => first + WORD_JOINER + control.slice(first.length));
    }, content);
    return { role, content: escaped };
  }
}

/** `bos_token`, `eos_token` and their like. */
function namedTokens(settings: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(settings)
      .map(([name, value]) => [name, name.endsWith('_token') ? contentOf(value) : ''])
      .filter(([, token]) => token),
  );
}

/** The settings give a token as its text, or as an object with that and its flags. */
function contentOf(token: unknown): string {
  const content: unknown = typeof token === 'string' ? token : Object(token).content;
  return typeof content === 'string' ? content : '';
}
