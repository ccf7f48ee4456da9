import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Mark, Piece } from './marks.ts';
import { parse, type Block, type Node } from './tree.ts';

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
    'snake_case_name & R&D; &#0; &#99999999;',
    'Use the <br> tag.',
    'f(**a) and g(**b)',
    '$HOME$USER and $foo$bar',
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

const textIn = (node: Node): string => {
  if (node.type === 'maths') return `⟦${node.formula.tex}⟧`;
  if ('pieces' in node) return node.pieces.map(({ text }) => text).join('');
  const text = 'children' in node ? node.children.map(textIn).join('') : '';
  return node.type === 'element' && /strong|code/.test(node.tag) ? `«${text}»` : text;
};
const cellsOf = (row: string) =>
  nodesOf(parse(`| Name | Rule | Use |\n|---|:-:|---|\n${row}`, []))
    .filter((node) => node.type === 'element' && node.tag === 'td')
    .map(textIn);

test.each([
  ['| Size | $|x|$ | distance |', 'Size', '⟦|x|⟧', 'distance'],
  ['| Bayes | $P(A|B)$ | updating |', 'Bayes', '⟦P(A|B)⟧', 'updating'],
  ['| Bayes | $P(A\\|B)$ | \\(|a| + |b|\\) |', 'Bayes', '⟦P(A|B)⟧', '⟦|a| + |b|⟧'],
  ['| Or | `a || b` | either holds |', 'Or', '«a || b»', 'either holds'],
  ['Count | `ls | wc` | `a \\| b`', 'Count', '«ls | wc»', '«a | b»'],
  ['| Norm | $\\|v\\|$ | a \\| b |', 'Norm', '⟦\\|v\\|⟧', 'a | b'],
  ['| Tea | hot | drink | per cup |', 'Tea', 'hot', 'drink', 'per cup'],
  ['| $5 | $6 | `a|b` |', '$5', '$6', '«a|b»'],
  ['|5$|6$||', '5$', '6$', ''],
  ['| | one |', '', 'one', ''],
  ['| Mon | Swim<br>Read | a <BR /> b |', 'Mon', 'Swim\nRead', 'a \n b'],
  ['| Tue | - Run<br/>- Rest | `<br>` |', 'Tue', '- Run\n- Rest', '«<br>»'],
])('the row %j keeps its cells', (row, ...cells) => {
  expect(cellsOf(row)).toEqual(cells);
});

test('no word of a row is lost', () => {
  const between = fc.constantFrom('|', ' | ', '`', '$', '\\|', '\\', '<br>', ' ', '**');
  fc.assert(
    fc.property(fc.array(between, { maxLength: 14 }), (marks) => {
      const row = `| ${marks.map((mark, at) => `${mark}w${at}z`).join('')} |`;
      expect(cellsOf(row).join(' ').match(/w\d+z/g)).toEqual(row.match(/w\d+z/g));
    }),
    SEEDED,
  );
});

test.each([
  ['Fish &amp; chips&nbsp;cost &lt; 5', 'Fish & chips\u00a0cost < 5'],
  ['&#8364;5 &#x3C0; &amp;lt; `&amp;` &lt;b&gt;', '€5 π &lt; «&amp;» <b>'],
  ['One<br>two<br>\nthree', 'One\ntwo\nthree'],
  ['**注意：**这里**不能**停车。', '«注意：»这里«不能»停车。'],
  ['**결과(합계)**는 5입니다', '«결과(합계)»는 5입니다'],
  ['これは**「重要」**です', 'これは«「重要」»です'],
  ['**Note:**text and **Total:**5', '«Note:»text and «Total:»5'],
  ['Thus: \\[\na\n- b\n\\]', 'Thus: ⟦a\n- b⟧'],
  ['1. So $$a\n   + b\n   $$ holds', 'So ⟦a\n+ b⟧ holds'],
  ['$$\na\n\n- b\n$$', '⟦a\n\n- b⟧'],
  [
    '\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}',
    '⟦\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}⟧',
  ],
  ['So \\begin{cases}\n1\n- 2\\end{cases}.', 'So ⟦\\begin{cases}\n1\n- 2\\end{cases}⟧.'],
  ['So the answer is \\boxed{42}.', 'So the answer is ⟦\\boxed{42}⟧.'],
  [
    '\\boxed{\\frac{1}{2}} or \\frac{3}{4} or \\boxed{$5}',
    '⟦\\boxed{\\frac{1}{2}}⟧ or ⟦\\frac{3}{4}⟧ or ⟦\\boxed{\\$5}⟧',
  ],
  [
    'The $n$th term, the $(k+1)$st and the $x_i$s.',
    'The ⟦n⟧th term, the ⟦(k+1)⟧st and the ⟦x_i⟧s.',
  ],
  ['Cheap: $$ here\n\nand $$ there', 'Cheap: $$ hereand $$ there'],
])('%j is shown as %j', (source, expected) => {
  const nodes = parse(source, []).flatMap((block) => block.nodes);
  expect(nodes.map(textIn).join('')).toBe(expected);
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
    '<br>',
    '&lt;',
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
