import { expect, it } from 'vitest';
import type { Message } from '../model.ts';
import { tinyTokenizerFiles } from '../testing/tiny-tokenizer.ts';
import { Tokenizer } from './tokenizer.ts';

const TINY = tinyTokenizerFiles()['tokenizer.json'];
const TURNS = '{% for m in messages %}[{{ m.role }}:{{ m.content }}]{% endfor %}';
const CHAT: Message[] = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'Hi' },
  { role: 'assistant', content: 'Yes?' },
  { role: 'user', content: 'Bye' },
];
const KEPT = '[system:Be brief.][user:Hi][assistant:Yes?][user:Bye]';
const FOLDED = '[user:Be brief.\n\nHi][assistant:Yes?][user:Bye]';

function open(settings: object, changes: object = {}): Tokenizer {
  return new Tokenizer({ definition: { ...TINY, ...changes }, settings, endIds: [] });
}

it('keeps every special token in a message as text, and leaves other added tokens alone', () => {
  const added_tokens = [
    { id: 256, content: '<|unlisted|>', special: true },
    { id: 257, content: '🛑stop', special: true },
    { id: 258, content: '<table>', special: false },
  ];
  const tokenizer = open({ chat_template: '{{ messages[0].content }}' }, { added_tokens });
  const content = '<|unlisted|>🛑stop<table>';
  const ids = tokenizer.encode(tokenizer.render([{ role: 'user', content }]));
  expect(tokenizer.encode(content)).toEqual([256, 257, 258]);
  expect(ids.filter((id) => id > 255)).toEqual([258]);
  expect(tokenizer.decode(ids)).toBe(content);
});

const ECHO = '{% for m in messages %}{{ m.content }}{% endfor %}';
const withToken = (content: string, special = false): object => ({
  added_tokens: [...TINY.added_tokens, { id: 258, content, special }],
});

it.each(['<think>', '</think>', '<tool_call>', '<｜User｜>', '[TOOL_CALLS]'])(
  'keeps a typed %s as text, though its makers did not mark it special',
  (tag) => {
    const tokenizer = open({ chat_template: ECHO }, withToken(tag));
    const idsOf = (role: Message['role'], content: string): number[] =>
      tokenizer.encode(tokenizer.render([{ role, content }]));
    const content = `What does ${tag} do?`;
    expect(idsOf('user', content)).toEqual([...Buffer.from(content)]);
    expect(idsOf('user', tag)).not.toContain(258);
    expect(idsOf('assistant', content)).not.toContain(258);
    expect(idsOf('assistant', `${tag}Its own`)).toContain(258);
  },
);

it.each([
  ['<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n', {}, [257]],
  ['{{ m.content | trim }} <end_of_turn>\n', withToken('<end_of_turn>'), [258]],
  [
    "{{ m.content }}{{ '<|eot|>' if m.role == 'assistant' else '<|im_end|>' }}",
    withToken('<|eot|>', true),
    [258],
  ],
  ['### {{ m.role }}: {{ m.content }}\n', {}, []],
])('ends a reply where the template %j does, whatever the configs say', (turn, changes, ids) => {
  const chat_template = `{% for m in messages %}${turn}{% endfor %}`;
  expect([...open({ chat_template }, changes).endIds]).toEqual(ids);
});

it('stops at an end of turn that the vocabulary has to spell', () => {
  const chat_template = '{% for m in messages %}{{ m.content }}<|done|>{% endfor %}';
  expect(open({ chat_template }).traits.chatStops).toEqual(['<|done|>']);
});

// What Python's Jinja 3.1 renders.
it.each([
  ['{{ mode | upper }}{{ mode | trim }}{{ mode | lower | capitalize }}', ''],
  ["{{ mode | replace('a', 'b') }}{{ mode | string }}{{ mode | join(', ') }}", ''],
  ['{{ tools2 | length }}{{ messages[0].tool_calls | length }}', '00'],
  ['{% for t in extras %}x{% else %}none{% endfor %}', 'none'],
  ['{% for t in messages[0].calls if t %}x{% endfor %}', ''],
  ['{% for k, v in extras | items %}x{% endfor %}', ''],
  ["{{ extras | selectattr('a') | list | length }}{{ extras | first }}{{ extras | last }}", '0'],
  ["{{ 'a' ~ mode }}{{ {'k': mode | trim}.k }}", 'a'],
  ["{% if mode in ['a', ''] %}x{% elif mode not in ['a'] %}y{% endif %}", 'y'],
  ["{{ mode | default('d') | upper }}{% if mode is defined %}x{% endif %}", 'D'],
  ["{{ ['a', 'b'] | first }}{{ ['a', 'b'] | last }}", 'ab'],
])('takes an undefined value for empty in %s', (chat_template, text) => {
  expect(open({ chat_template }).render(CHAT)).toBe(text);
});

it('has a start token only where one is put before a text', () => {
  const start = { SpecialToken: { id: '<|im_start|>' } };
  const text = { Sequence: { id: 'A' } };
  const adding = (...single: object[]): object => ({
    post_processor: { type: 'TemplateProcessing', single },
  });
  const bos_token = { content: '<|im_start|>' };
  expect(open({}, adding(start, text)).startId).toBe(256);
  expect(open({}, adding(text, start)).startId).toBeNull();
  expect(open({ bos_token, add_bos_token: true }).startId).toBe(256);
  expect(open({ bos_token }).startId).toBeNull();
});

it('splits off the digits of any script', () => {
  const pretokenizers = [{ type: 'Digits', individual_digits: true }, TINY.pre_tokenizer];
  const model = { type: 'BPE', vocab: { ...TINY.model.vocab, ĠÂ: 258 }, merges: ['Ġ Â'] };
  const tokenizer = open({}, { model, pre_tokenizer: { type: 'Sequence', pretokenizers } });
  expect(tokenizer.encode(' £ ½')).toEqual([258, 0xa3, 0x20, 0xc2, 0xbd]);
});

it.each([
  ['takes', TURNS, KEPT],
  [
    'refuses',
    `{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}${TURNS}`,
    FOLDED,
  ],
  ['drops', TURNS.replace('messages', "messages if m.role != 'system'"), FOLDED],
])('gives the system text to a template that %s a system turn', (_, chat_template, expected) => {
  expect(open({ chat_template }).render(CHAT)).toBe(expected);
});

it('folds the system text away where it would switch thinking off', () => {
  const chat_template = `{% if thinking and messages[0].role != 'system' %}Think.{% endif %}${TURNS}`;
  expect(open({ chat_template }).render(CHAT)).toBe(KEPT);
  expect(open({ chat_template }).render(CHAT, { thinking: true })).toBe(`Think.${FOLDED}`);
  expect(open({ chat_template: TURNS }).render(CHAT, { thinking: true })).toBe(KEPT);
});

it.each([
  ['{% if enable_thinking is false %}<think></think>{% endif %}', true],
  ['{% if thinking %}Think first.{% endif %}', true],
  ['{% if messages[0].thinking %}<think>{% endif %}{# enable_thinking #}', false],
])('finds whether %s has a thinking switch', (chat_template, thinking) => {
  expect(open({ chat_template }).traits).toEqual({ thinking });
});

it('uses the default of several named templates', () => {
  const chat_template = [
    { name: 'tool_use', template: '{{ enable_thinking }}' },
    { name: 'default', template: TURNS },
  ];
  expect(open({ chat_template }).render(CHAT)).toBe(KEPT);
  expect(open({ chat_template }).traits.thinking).toBe(false);
});

it('gives a template the date, and passes through its generation blocks', () => {
  const chat_template = '{% generation %}{{ strftime_now("%Y") }}{% endgeneration %}';
  expect(open({ chat_template }).render(CHAT)).toMatch(/^\d{4}$/);
});

it('gives a template the same date every day, when asked to', () => {
  const chat_template =
    '{% if strftime_now is defined %}{{ strftime_now("%d %B %Y, %d %b, %m") }}{% endif %}';
  expect(open({ chat_template }).render(CHAT, { fixedDate: true })).toBe(
    '26 July 2024, 26 Jul, 07',
  );
});

it('says why a template refused a conversation', () => {
  const tokenizer = open({ chat_template: "{{ raise_exception('Roles must alternate') }}" });
  expect(() => tokenizer.render(CHAT)).toThrow(/refused this conversation \(Roles must alternate/);
});
