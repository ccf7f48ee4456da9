import { Template } from '@huggingface/jinja';
import { Fault, messageOf } from '../fault.ts';
import type { Message, RenderOptions } from '../model.ts';

interface SyntaxNode {
  type: string;
  [part: string]: unknown;
}

// What Python's Jinja takes an undefined value for, by the filter that is applied to it.
const EMPTY_FOR: [RegExp, string][] = [
  [/^(?:upper|lower|title|capitalize|trim|string|replace|length|join)$/, "''"],
  [/^(?:list|first|last|reverse|sort|unique|map|selectattr|rejectattr)$/, '[]'],
  [/^items$/, '{}'],
];

// The date that Llama 3's templates fall back on, by the codes that the library's own clock knows.
const FIXED_DATE: Record<string, string> = {
  Y: '2024',
  m: '07',
  b: 'Jul',
  B: 'July',
  d: '26',
  H: '12',
  M: '00',
  '%': '%',
};

/** Among a template's variables, this takes the place of `strftime_now`. */
const FIXED_CLOCK = {
  fixed_clock: (format: string): string =>
    format.replace(/%(.)/g, (whole, code: string) => FIXED_DATE[code] ?? whole),
};

/**
 * Templates are written for Python's Jinja, where an undefined value is empty. This library throws
 * on one, so each place that could meet one is given the `default` filter.
 */
function compileTemplate(source: string): Template {
  const template = new Template(source);
  visit(template.parsed);
  return template;
}

function visit(part: unknown): void {
  if (typeof part !== 'object' || !part) return;
  for (const child of part instanceof Map ? [...part].flat() : Object.values(part)) visit(child);
  const node = part as Record<string, SyntaxNode> & { type: unknown };
  const type: unknown = node.type;
  if (type === 'For') {
    // "for x in list if test" is held as "list if test".
    if (node.iterable.type !== 'SelectExpression') node.iterable = orElse(node.iterable, '[]');
    else node.iterable.lhs = orElse(node.iterable.lhs, '[]');
  } else if (type === 'BinaryExpression' && /^(?:not )?in$/.test(String(node.operator.value))) {
    // No list or text holds this.
    node.left = orElse(node.left, "'\0'");
  } else if (type === 'CallExpression' && node.callee.value === 'strftime_now') {
    // The library lets no variable hide one of its own functions.
    node.callee = expression('fixed_clock if fixed_clock is defined else strftime_now');
  } else if (type === 'FilterExpression') {
    const name = String(((node.filter.callee as SyntaxNode | undefined) ?? node.filter).value);
    const empty = EMPTY_FOR.find(([names]) => names.test(name))?.[1];
    if (empty) node.operand = orElse(node.operand, empty);
    // Of an empty list, these two give no value at all, where an index gives an undefined one.
    if (name === 'first' || name === 'last') {
      Object.assign(node, expression(name === 'first' ? 'x[0]' : 'x[-1]'), {
        object: node.operand,
      });
    }
  }
}

function orElse(operand: unknown, empty: string): SyntaxNode {
  return { ...expression(`x | default(${empty})`), operand };
}

function expression(source: string): SyntaxNode {
  return new Template(`{{ ${source} }}`).parsed.body[0] as SyntaxNode;
}

const QUESTION: Message = { role: 'user', content: 'Why?' };
const REPLY: Message = { role: 'assistant', content: 'Because of the tides' };
const INSTRUCTION: Message = { role: 'system', content: 'Answer in rhyme' };

/** Chooses the template for a plain chat: the only one, or the default among several named ones. */
export function chooseTemplate(setting: unknown): string | null {
  if (typeof setting !== 'object' || !setting) return typeof setting === 'string' ? setting : null;
  const named: Record<string, unknown> = Array.isArray(setting)
    ? Object.fromEntries(setting.map((entry) => [entry?.name, entry?.template]))
    : { ...setting };
  const chosen = named.default ?? Object.values(named)[0];
  return typeof chosen === 'string' ? chosen : null;
}

/** A model's Jinja template. What it can do is found by trying it, as its text can mislead. */
export class ChatTemplate {
  private readonly source: string;
  private readonly tokens: Record<string, string>;
  private compiled?: Template;

  /** `tokens` are variables of the template, such as `bos_token`. */
  constructor(source: string, tokens: Record<string, string>) {
    this.source = source;
    this.tokens = tokens;
  }

  get switchesThinking(): boolean {
    return this.source.includes('thinking') && this.switchesFor([QUESTION]);
  }

  render(messages: Message[], { thinking = false, fixedDate = false }: RenderOptions): string {
    if (messages.some(({ role }) => role === 'system') && this.takesSystem(thinking)) {
      const text = this.attempt(messages, thinking, fixedDate);
      if (text !== null) return text;
    }
    try {
      return this.run(foldSystem(messages), thinking, fixedDate);
    } catch (error) {
      throw new Fault(
        'bad-input',
        `The model's chat template refused this conversation (${messageOf(error)}). Start a new chat, or choose another model.`,
      );
    }
  }

  /** Returns the text that the template puts after a reply, which starts with the end-of-turn token. */
  afterReply(): string {
    const text = this.attempt([QUESTION, REPLY, QUESTION], false);
    return text?.split(REPLY.content)[1]?.trimStart() ?? '';
  }

  /** Some templates refuse a system turn, some drop it, and Granite 3.3's cannot think with one. */
  private takesSystem(thinking: boolean): boolean {
    const trial = [INSTRUCTION, QUESTION];
    if (!this.attempt(trial, thinking)?.includes(INSTRUCTION.content)) return false;
    return !thinking || this.switchesFor(trial) || !this.switchesThinking;
  }

  private switchesFor(messages: Message[]): boolean {
    return this.attempt(messages, true) !== this.attempt(messages, false);
  }

  private attempt(messages: Message[], thinking: boolean, fixedDate = false): string | null {
    try {
      return this.run(messages, thinking, fixedDate);
    } catch {
      return null;
    }
  }

  private run(messages: Message[], thinking: boolean, fixedDate: boolean): string {
    this.compiled ??= compileTemplate(this.source);
    return this.compiled.render({
      ...(fixedDate && FIXED_CLOCK),
      ...this.tokens,
      messages,
      tools: null,
      documents: null,
      add_generation_prompt: true,
      enable_thinking: thinking,
      // This is Granite's name for `enable_thinking`.
      thinking,
    });
  }
}

/** Moves the system's text to the head of the first user turn. */
function foldSystem(messages: Message[]): Message[] {
  const system = messages.filter(({ role }) => role === 'system');
  if (system.length === 0) return messages;
  const turns = messages.filter(({ role }) => role !== 'system');
  if (!turns.some(({ role }) => role === 'user')) turns.unshift({ role: 'user', content: '' });
  const first = turns.findIndex(({ role }) => role === 'user');
  const texts = [...system, turns[first]].map(({ content }) => content).filter(Boolean);
  return turns.with(first, { role: 'user', content: texts.join('\n\n') });
}
