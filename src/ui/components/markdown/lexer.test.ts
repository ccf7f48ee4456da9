import { expect, it, vi } from 'vitest';
import { lex } from './lexer.ts';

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
