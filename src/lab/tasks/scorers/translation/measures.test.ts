import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chrf } from './chrf.ts';
import { meteor } from './meteor.ts';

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
