import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { marking } from '../../../testing/marking.ts';
import { describeWithData } from '../../../testing/public-data.ts';
import { translationScorer } from './index.ts';

const target = 'Der Tee ist heiß.';
const { score, problem } = marking(translationScorer, {
  input: 'The tea is hot.',
  target,
  language: 'German',
});

describe('the translation scorer', () => {
  it.each([
    '@',
    '"@"',
    '„@“',
    '@"',
    '**@**',
    'I apologize for the mistake.\n\n@',
    'You are right. Sorry for the confusion! @',
    'Step 1: tea is Tee.\nStep 2: hot is heiß.\n@',
    '```text\n@\n```',
    'The translation is: @',
    'The translation is "@".',
    'Sure! Here you go:\n\n@\n\nTell me if you need more.',
    'English: The tea is hot.\nGerman: @',
    'The tea is hot.\n@',
    '"The tea is hot." in German is "@"',
    '"The tea is hot." becomes "@"',
    'The German translation of "The tea is hot." is:\n\n"@" (literally, hot)',
    '@\n\nNote: "Tee" is masculine.',
    '@\n\nThis translates to "The tea is hot."',
    '@\n\nTranslation: The tea is hot.',
    'Tea is "Tee".\nFirst translation: Tee heiß\nFinal answer: @',
  ])('finds the translation in %j', async (frame) => {
    const result = await score(frame.replace('@', target));
    expect(result).toMatchObject({ value: 1, correct: null, extracted: target });
  });

  it.each([
    ['Her answer: no.', 'Her answer: no.', 'English'],
    ['"Go," he said. "Now."', '"Geh", sagte er. "Jetzt."', 'German'],
    ['One.\nTwo.', 'Eins.\nZwei.', 'German'],
    ['Es war mein Fehler. Geh.', 'I made a mistake. Go.', 'English'],
    ['Berlin', 'Berlin', 'German (Swiss'],
  ])('keeps the marks and lines that %j has itself', async (input, target, language) => {
    expect((await score(target, { input, target, language })).value).toBe(1);
  });

  it('grades a near miss by both measures, and an empty reply as 0', async () => {
    const near = await score('Der Tee ist kalt.');
    expect(near.value).toBeGreaterThan((await score('The tea is hot.')).value);
    expect(near.metrics?.METEOR).toBeCloseTo(0.8 * (1 - 0.5 * 0.5 ** 3));
    expect(await score('')).toMatchObject({ value: 0, metrics: { METEOR: 0 } });
  });

  it('says what is missing', async () => {
    expect(await problem({})).toBeNull();
    expect(await problem({ language: undefined })).toContain('"language" column');
    expect(await problem({ target: [' '] })).toContain('empty');
    expect((await score('Herbata', { language: 'Polish' })).note).toContain(
      'no stemmer for Polish',
    );
  });
});

describeWithData('the translation scorer on NTREX', (path) => {
  const lines = (name: string) =>
    readFileSync(path(`ntrex/newstest2019-${name}.txt`), 'utf8')
      .trim()
      .split('\r\n');

  it.each([
    ['German', 'ref.deu'],
    ['French', 'ref.fra'],
    ['Spanish', 'ref.spa'],
  ])('leaves the %s references whole', async (language, name) => {
    const sources = lines('src.eng');
    const cut = [];
    for (const [row, target] of lines(name).entries()) {
      const { value } = await score(target, { input: sources[row], target, language });
      if (value < 1) cut.push(target);
    }
    expect(cut).toEqual([]);
  });
});
