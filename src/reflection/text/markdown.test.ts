import { expect, it, test, vi } from 'vitest';
import { formulaAt, lex } from './markdown.ts';

const shown = (tokens) =>
  tokens.map((token) => (token.tokens ? shown(token.tokens) : (token.text ?? ''))).join('');

it.each(['-', '--', '='])('keeps every line above a lone %j', (mark) => {
  const tokens = lex(`First line\nsecond line\n${mark}`);
  expect(shown(tokens)).toContain('First line\nsecond line');
  expect(tokens[0].type).toBe('paragraph');
});

it('searches short paragraphs in proportion to their length', () => {
  const searched = (count) => {
    const spies = [vi.spyOn(String.prototype, 'search'), vi.spyOn(String.prototype, 'indexOf')];
    lex('A few words.\n\n'.repeat(count));
    const texts = spies.flatMap(({ mock }) => mock.contexts) as string[];
    vi.restoreAllMocks();
    return texts.reduce((sum, { length }) => sum + length, 0);
  };
  expect(searched(800)).toBeLessThanOrEqual(5 * searched(200));
});

it('takes three dashes for an underline', () => {
  expect(lex('Title\n---')[0]).toMatchObject({ type: 'heading', text: 'Title' });
});

test.each([
  ['$x^2$ grows', 'x^2', false],
  ['$5$ apples', '5', false],
  ['$2 + 2 = 4$.', '2 + 2 = 4', false],
  ['$ a \\times b $', 'a \\times b', false],
  ['$3 \\text{ red hats}$', '3 \\text{ red hats}', false],
  ['$\\$5 + \\$2$', '\\$5 + \\$2', false],
  ['\\(a_1\\) and', 'a_1', false],
  ['$$\n\\frac{1}{2}\n$$', '\\frac{1}{2}', true],
  ['\\[a \\\\[2pt] b\\]', 'a \\\\[2pt] b', true],
])('%j is a formula', (source, tex, display) => {
  expect(formulaAt(source)).toMatchObject({ tex, display });
});

test.each([
  '$5 and $10',
  '$5-$10',
  '$5+$10=$15',
  '$5 or 10$ each',
  '$ 5 and $ 10',
  '$ 5 + $ 10',
  '$5 ($.50 each)',
  '$5，而不是10$',
  '$HOME/$USER',
  '$5\nthen 6$',
  '$5, see `a$`',
  '$$5 and $$10',
  '\\(unclosed',
])('%j is not', (source) => {
  expect(formulaAt(source)).toBeNull();
});
