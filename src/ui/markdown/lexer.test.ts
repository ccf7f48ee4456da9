import { expect, it } from 'vitest';
import { lex } from './lexer.ts';

const shown = (tokens) =>
  tokens.map((token) => (token.tokens ? shown(token.tokens) : (token.text ?? ''))).join('');

it.each(['-', '--', '='])('keeps every line above a lone %j', (mark) => {
  const tokens = lex(`First line\nsecond line\n${mark}`);
  expect(shown(tokens)).toContain('First line\nsecond line');
  expect(tokens[0].type).toBe('paragraph');
});

it('takes three dashes for an underline', () => {
  expect(lex('Title\n---')[0]).toMatchObject({ type: 'heading', text: 'Title' });
});
