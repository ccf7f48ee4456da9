import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';
import { chatOf, question, reply } from '../testing/made-up-chat.ts';
import { conversationMarkdown, fileNameOf, inertMarkdown } from './markdown-export.ts';

const offered = traceOf(
  [
    stageOf('draft', ['It is **Sydney**.']),
    stageOf('gate', [], { text: 'The gate fired.' }),
    stageOf('critique', ['That is wrong.'], { endReason: 'token-limit' }),
    stageOf('revise', ['It is Canberra.']),
  ],
  {
    findings: [{ stageId: 'draft', check: 'facts', message: 'No such capital.', start: 0, end: 1 }],
    outcome: { kind: 'offered', reason: 'Doubt came to 7 bits.' },
  },
);

test('the open branch is written with the version that stands, and with what reflection did', () => {
  const ratings = [{ stageId: 'revise', thumb: 'up', note: 'Right', ratedAt: 0 }];
  const messages = [
    question('q', null, 'The capital of Australia?'),
    { ...reply('open', 'q', offered), chosenId: 'revise', ratings },
    reply('newer', 'q'),
  ];
  expect(conversationMarkdown(chatOf(messages, { throughId: 'open' })).split('\n\n')).toEqual([
    '# A chat',
    'A chat in Second Thought, begun on 2 January 2026. Its other branches are left out.',
    '## You',
    'The capital of Australia?',
    '## Reply by made/up',
    'It is Canberra.',
    '> You rated this good. Right',
    '### What reflection did',
    'Doubt came to 7 bits.',
    'You chose the revision, which is above.',
    '#### Draft',
    'It is **Sydney**.',
    '> Code found: No such capital.',
    '#### Critique',
    'That is wrong.',
    '> Cut off by the token limit.\n',
  ]);
});

test('a reply that is held back stays so', () => {
  const held = { ...reply('r', 'q', offered), held: true };
  const markdown = conversationMarkdown(chatOf([question('q', null), held]));
  expect(markdown).toContain('so it is held back');
  expect(markdown).not.toMatch(/Sydney|Canberra|capital/);
});

test.each([
  'Use the `<div>` tag, if 1 < 2. See [this](https://example.org).',
  '1. One\n2. Two\n   ```html\n   <b>x</b>\n   ```\n\n| a | b |\n| - | - |\n| 1 | $x^2$ |',
  '```python\nprint("\\(a\\) <i>")\n```',
])('ordinary Markdown is unchanged (%#)', (text) => {
  expect(inertMarkdown(text)).toBe(text);
});

test('no text runs, fetches or swallows the next turn in an ordinary viewer', () => {
  const pieces = fc.constantFrom(
    ...['<img src=x onerror=y>', '<script>', '<!--', '![a](http://b)', '[a](javascript:b)', '![a]'],
    ...['[a]: javascript:b', '[a]', '```', '~~~', '`', '$', '$$', '\\', '|', '| - |', '> ', '- '],
    ...['\n', '\n\n', '\r', '    ', '\t', 'word ', '*', 'http://c'],
  );
  const hostile = fc.array(pieces, { maxLength: 10 }).map((some) => some.join(''));
  fc.assert(
    fc.property(hostile, hostile, (first, second) => {
      const trace = traceOf([stageOf('draft', [second])], {
        outcome: { kind: 'kept', reason: first },
      });
      const messages = [question('q', null, first), reply('r', 'q', trace), question('last', 'r')];
      const html = marked.parse(conversationMarkdown(chatOf(messages, { title: second })));
      expect(html).not.toMatch(/<img|<script|<!--|href="javascript/);
      expect(html).toMatch(/<h2>You<\/h2>\n<p>Why\?<\/p>\n$/);
    }),
    { seed: 7, numRuns: 600, examples: [['`\n<!--\n`', 'word \n<img src=x>\n-']] },
  );
});

test.each([
  ['../../etc/passwd', 'chat-etc-passwd.md'],
  ['CON', 'chat-con.md'],
  ['…?', 'chat.md'],
  ['Évreux: नमस्ते 你好\u202efdp.exe', 'chat-évreux-नमस्ते-你好-fdp-exe.md'],
  ['𠀀'.repeat(80), `chat-${'𠀀'.repeat(45)}.md`],
])('the title %s gives a safe file name', (title, name) => {
  expect(fileNameOf(title, 'md')).toBe(name);
});
