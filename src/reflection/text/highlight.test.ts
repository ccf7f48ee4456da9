import { expect, test } from 'vitest';
import { highlighterFor } from './highlight.ts';

test.each('py js JSON sh sql html css c++ cs java go rs yml'.split(' '))(
  'colours %s',
  async (language) => {
    const highlight = await highlighterFor(language);
    const colours = highlight!('{ a: "b" } <p id="c"> if (1)');
    expect(new Set(colours.map(({ css }) => css)).size).toBeGreaterThan(1);
  },
);

test('leaves an unknown language plain', async () => {
  expect(await highlighterFor('constructor')).toBeNull();
});

test('carries a string across lines, streamed or whole', async () => {
  const code = 'x = """\n\nreturn\n"""\nreturn';
  const [streamed, whole] = [(await highlighterFor('py'))!, (await highlighterFor('py'))!];
  for (let end = 0; end < code.length; end++) streamed(code.slice(0, end));
  expect(streamed(code)).toEqual(whole(code));
  const returns = whole(code).filter(({ start, end }) => code.slice(start, end) === 'return');
  expect(returns.map(({ css }) => css)).toEqual([
    expect.stringContaining('string'),
    expect.stringContaining('keyword'),
  ]);
});
