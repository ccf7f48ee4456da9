import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, type Block, type Mark, type Node, type Piece } from './tree.ts';

const SEEDED = { seed: 3, numRuns: 1000 };

const flatten = (nodes: Node[]): Node[] =>
  nodes.flatMap((node) => [node, ...('children' in node ? flatten(node.children) : [])]);
const nodesOf = (blocks: Block[]) => flatten(blocks.flatMap(({ nodes }) => nodes));
const piecesOf = (blocks: Block[]): Piece[] =>
  nodesOf(blocks).flatMap((node) => ('pieces' in node ? node.pieces : []));
const shown = (source: string) =>
  piecesOf(parse(source, []))
    .map(({ text }) => text)
    .join('');
const kinds = (source: string) =>
  nodesOf(parse(source, []))
    .map((node) => (node.type === 'element' ? node.tag : node.type))
    .filter((kind) => kind !== 'text');

function marksFor(tokens: string[]): Mark[] {
  let end = 0;
  return tokens.map(({ length }, id) => ({
    id,
    start: end,
    end: (end += length),
    class: '',
    weight: length,
  }));
}

describe('text that only looks like markup', () => {
  test.each([
    'It costs $5 and $10.',
    '3 * 4 * 5 = 60',
    '2*3*4 = 24 and a*b*c',
    '(1+2)*(3+4)*-5',
    '2**3 + 2**4',
    '5~10 or 20~30',
    'one\ntwo\nthree',
    '#### 43',
    '#### $1,250.50',
    '43.',
    'Steps:\n-',
    '[1]: a note',
    'snake_case_name & R&amp;D',
    '<img src=x onerror=alert(1)>',
    '<script>\nalert(1)\n</script>',
    '[here](javascript:alert(1))',
    '![x](data:image/png;base64,AAAA)',
    '[near](//example.invalid) <vbscript:x>',
  ])('%j is shown as written', (source) => {
    expect(shown(source)).toBe(source);
    expect(kinds(source)).toEqual(['p']);
  });
});

test.each([
  ['**2*3*4** is *big*', ['p', 'strong', 'em']],
  ['这是**重点**内容', ['p', 'strong']],
  ['#### Step 2', ['h6']],
  ['Title\n===', ['h3']],
  ['- [x] ~~done~~', ['ul', 'li', 'checkbox', 'del']],
  ['![cat](https://example.invalid/cat.png)', ['p', 'link']],
  ['$5 buys $x_1$ and $y_1$', ['p', 'maths', 'maths']],
  ['So:\n\\[\na\n+ b\n\\]', ['p', 'maths']],
  ['`$x$` and `\\(y\\)`', ['p', 'code', 'code']],
  ['| a |\n|---|\n| 1 |', ['table', 'thead', 'tr', 'th', 'tbody', 'tr', 'td']],
])('%j becomes %j', (source, expected) => {
  expect(kinds(source)).toEqual(expected);
});

test('code is kept character for character', () => {
  const text = 'print("\\(a\\) $x$ **b** <i> &amp;")\n\n\tcost = 2*3*4';
  expect(nodesOf(parse('```python\n' + text + '\n```', []))).toMatchObject([
    { type: 'code', language: 'python', text },
  ]);
});

test.each([
  ['quotes', '>'.repeat(20_000) + ' core'],
  ['lists', '- '.repeat(5000) + 'core'],
  ['emphasis', '*'.repeat(4000) + 'core' + '*'.repeat(4000)],
  ['length', '*a* '.repeat(60_000) + 'core'],
])('text past the limit on %s is still shown', (_, source) => {
  expect(shown(source)).toContain('core');
  expect(kinds(source).length).toBeLessThan(100);
});

describe('marks', () => {
  test.each([
    [['1', '.', ' ', '1', '.5 kg'], 3],
    [['[a](', 'https://b.invalid', ') ', 'b'], 3],
    [['```', 'python', '\n', 'python', '\n```'], 3],
    [['> a\r\n', '> ', 'a'], 2],
    [['|a|\n', '|-|\n|', '-', '1|'], 2],
    [['- a\n', '\t- ', 'a'], 2],
    [['- [x]', ' ', 'x'], 2],
  ])('in %j, text is not mistaken for the markup before it', (tokens, id) => {
    const pieces = piecesOf(parse(tokens.join(''), marksFor(tokens)));
    expect(pieces.find(({ range }) => range?.id === id)?.text).toBe(tokens[id]);
  });

  test('a formula wears its heaviest mark', () => {
    const tokens = ['$x', '=', '1234', '$'];
    expect(nodesOf(parse(tokens.join(''), marksFor(tokens)))[1]).toMatchObject({ mark: { id: 2 } });
  });

  const MARKUP = ['\n', '\n\n', '\r\n', ' ', '    ', '\t', '> ', '- ', '1. ', '# ', '*', '**', '`'];
  const MORE = [
    '```',
    '|',
    '\n|-|-|\n',
    '$',
    '$$\n',
    '\\',
    '[',
    '](http://x)',
    '[ ] ',
    '<b>',
    '😀',
  ];
  const anyTokens = fc.array(fc.constantFrom(...MARKUP, ...MORE, 'ab', 'ab', ' ab', '单'), {
    maxLength: 40,
    size: 'max',
  });

  test('never change what is shown', () => {
    fc.assert(
      fc.property(anyTokens, (tokens) => {
        const pieces = piecesOf(parse(tokens.join(''), marksFor(tokens)));
        expect(pieces.map(({ text }) => text).join('')).toBe(shown(tokens.join('')));
      }),
      SEEDED,
    );
  });

  test('put each shown word in the token that wrote it, once', () => {
    fc.assert(
      fc.property(anyTokens, (plain) => {
        // Words share their letters, and differ by a number that says where they stand.
        const tokens = plain.map((text, id) => (text.endsWith('ab') ? `${text}${id}z` : text));
        const source = tokens.join('');
        const pieces = piecesOf(parse(source, marksFor(tokens)));
        for (const [word, id] of shown(source).matchAll(/ab(\d+)z/g)) {
          const own = pieces.filter(({ range }) => range?.id === +id).map(({ text }) => text);
          expect(own.join('').trim()).toBe(word);
        }
      }),
      SEEDED,
    );
  });

  test('come out the same streamed as whole', () => {
    fc.assert(
      fc.property(anyTokens, (tokens) => {
        let blocks: Block[] = [];
        for (let count = 1; count <= tokens.length; count++) {
          const soFar = tokens.slice(0, count);
          blocks = parse(soFar.join(''), marksFor(soFar), blocks);
        }
        expect(blocks).toEqual(parse(tokens.join(''), marksFor(tokens)));
      }),
      { ...SEEDED, numRuns: 300 },
    );
  });

  test('leave the finished items of a growing list untouched', () => {
    const before = parse('- one\n- tw', []);
    const items = (blocks: Block[]) =>
      nodesOf(blocks).filter((node) => node.type === 'element' && node.tag === 'li');
    const after = items(parse('- one\n- two', [], before));
    expect(after.map((item, index) => item === items(before)[index])).toEqual([true, false]);
  });

  test('leave finished blocks untouched as more arrives, unless their own marks change', () => {
    const tokens = ['First', '\n\n', 'Second', ' part'];
    const before = parse(tokens.slice(0, 3).join(''), marksFor(tokens.slice(0, 3)));
    const after = parse(tokens.join(''), marksFor(tokens), before);
    expect(after.map((block, index) => block === before[index])).toEqual([true, true, false]);
    const tinted = marksFor(tokens).map((mark) => ({ ...mark, class: 'tinted' }));
    expect(parse(tokens.join(''), tinted, after)[0]).not.toBe(after[0]);
  });
});
