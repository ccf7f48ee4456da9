import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { marking } from '../../testing/marking.ts';
import { describeWithData } from '../../testing/public-data.ts';
import { chrf, meteor, translationScorer } from './translation.ts';

// Expected values: sacreBLEU 2.6.0 `sentence_chrf`, and NLTK 3.10.4 `meteor_score` with no synonyms.
const CASES: [
  language: string,
  text: string,
  references: string[],
  chrf: number,
  meteor: number,
][] = [
  ['German', 'Die Katze trinkt Milch.', ['Die Katze trinkt Milch.'], 1.0, 0.996],
  [
    'German',
    'Die kleinen Katzen trinken Milch.',
    ['Die kleine Katze trinkt Milch.'],
    0.60530192,
    0.80666667,
  ],
  [
    'German',
    'Morgen regnet es.',
    ['Es wird morgen regnen.', 'Morgen wird es regnen.'],
    0.48978643,
    0.30612245,
  ],
  [
    'French',
    "La fleur rouge est à l'école.",
    ['Les fleurs rouges sont à l’école\u00a0!'],
    0.35311154,
    0.49555556,
  ],
  ['Spanish', '¿Dónde están las estaciones?', ['¿Dónde está la estación?'], 0.59721726, 0.625],
  [
    'English',
    'the the the cats walked on the mat',
    ['The cat walks on the mat.'],
    0.49996972,
    0.84311424,
  ],
  ['English', 'mat the on sat cat', ['cat sat on the mat'], 0.33760684, 0.5],
  ['English', 'Hi', ['Hi there, friend'], 0.13368984, 0.13513514],
  ['English', 'Yes indeed', ['Yes'], 0.61491935, 0.45454545],
  ['English', '', ['Anything'], 0.0, 0.0],
  ['English', 'xyz', ['abc'], 0.0, 0.0],
  ['English', 'Well done 👍👍', ['Well\tdone 👍'], 0.96823007, 0.82437276],
  ['Italian', 'I gatti dormono', ['Il gatto dorme'], 0.32749299, 0.625],
  ['Portuguese', 'As casas bonitas', ['A casa bonita'], 0.53482628, 0.625],
  ['Dutch', 'De boeken vallen', ['Het boek valt'], 0.26504909, 0.16666667],
  ['Russian', 'Я читаю книги', ['Я читал книгу'], 0.43193242, 0.98148148],
  ['Polish', 'Mam dwa koty', ['Mam kota'], 0.31415536, 0.23809524],
];

describe('chrF and METEOR', () => {
  it.each(CASES)(
    'agree with sacreBLEU and NLTK in %s on %j',
    (language, text, references, ...want) => {
      expect(chrf(text, references)).toBeCloseTo(want[0], 7);
      expect(meteor(text, references, language)).toBeCloseTo(want[1], 7);
    },
  );

  it('stay between 0 and 1, and never fall with a further reference', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', 's', ' ', '.', '😀') });
    const measures = fc.constantFrom(chrf, (a: string, b: string[]) => meteor(a, b, 'English'));
    fc.assert(
      fc.property(measures, text, text, text, (measure, written, first, second) => {
        const [one, both] = [measure(written, [first]), measure(written, [first, second])];
        expect(one).toBeGreaterThanOrEqual(0);
        expect(both).toBeGreaterThanOrEqual(one);
        expect(both).toBeLessThanOrEqual(1);
      }),
      { seed: 1 },
    );
  });
});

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
