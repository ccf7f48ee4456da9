import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';

type Form = (word: string) => string;

const STEMMERS = new Map<string, Form>(
  Object.entries({ dutch, english, french, german, italian, portuguese, russian, spanish }),
);

// NLTK's defaults: the weight of recall, and the size and steepness of the penalty for word order.
const ALPHA = 0.9;
const GAMMA = 0.5;
const BETA = 3;

// No real word is longer, and the English stemmer's time grows faster than a word's length.
const LONGEST_STEMMED = 64;

const tokensOf = (text: string): string[] =>
  text.toLowerCase().match(/\p{Ideo}|(?:(?!\p{Ideo})[\p{L}\p{M}\p{N}])+|\S/gu) ?? [];

/** For each written word, the place of its partner in the reference. As NLTK does, works backwards. */
function align(written: string[], wanted: string[], stages: Form[]): Map<number, number> {
  const partners = new Map<number, number>();
  for (const formOf of stages) {
    const taken = new Set(partners.values());
    const free = new Map<string, number[]>();
    wanted.forEach((word, place) => {
      if (taken.has(place)) return;
      const form = formOf(word);
      if (!free.get(form)?.push(place)) free.set(form, [place]);
    });
    for (let place = written.length - 1; place >= 0; place--) {
      const partner = partners.get(place) ?? free.get(formOf(written[place]))?.pop();
      if (partner !== undefined) partners.set(place, partner);
    }
  }
  return partners;
}

function against(written: string[], wanted: string[], stages: Form[]): number {
  const partners = align(written, wanted, stages);
  if (partners.size === 0) return 0;
  const chunks = [...partners].filter(
    ([place, partner]) => partners.get(place - 1) !== partner - 1,
  );
  const mean = partners.size / (ALPHA * wanted.length + (1 - ALPHA) * written.length);
  return mean * (1 - GAMMA * (chunks.length / partners.size) ** BETA);
}

export const hasStemmer = (language: string): boolean => STEMMERS.has(language.toLowerCase());

/** METEOR (Banerjee and Lavie, 2005) with its exact and stem stages, against the best reference. */
export function meteor(
  hypothesis: string,
  references: readonly string[],
  language: string,
): number {
  const stem = STEMMERS.get(language.toLowerCase());
  const stages: Form[] = [(word) => word];
  if (stem) stages.push((word) => (word.length > LONGEST_STEMMED ? word : stem(word)));
  const written = tokensOf(hypothesis);
  return Math.max(
    0,
    ...references.map((reference) => against(written, tokensOf(reference), stages)),
  );
}
