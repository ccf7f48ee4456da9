// The translation scorer, with its two metrics: chrF and METEOR.
import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { replyProper } from '../../../reflection/text/answer.ts';
import { isFence } from '../../../reflection/text/markup.ts';
import { userPrompt, type Item, type Scorer } from '../task.ts';

const QUOTED = /^["“„«‘']([^]*)["”“»’']\.?$/;
const QUOTATION = /["“„«]([^"“”„«»\n]+)["”“»]/g;
// Sentences that speak to the user, before the translation starts.
const REMARK = [
  String.raw`(?:sure|certainly|of course|okay|ok|yes|sorry|(?:my )?apologies|I apologi[sz]e|you(?: are|['’]re) (?:\w+ )?(?:right|correct))[.!]`,
  String.raw`(?:I|my|you|your|sorry|apologies|thanks?|let|upon|after|the (?:previous|earlier|original))\b[^.!?:\n]{0,120}\b(?:mistakes?|errors?|confusion|oversight|feedback|pointing|answer|response|translation|again|step by step)\b[^.!?:\n]{0,120}[.!]`,
  String.raw`step \d+:.*`,
].join('|');
const REMARKS = new RegExp(String.raw`^(?:\s*(?:${REMARK})){1,20}`, 'i');
// A copy of the source may be this much longer, because of the quotes around it.
const SLACK = 8;

/** Words that introduce the translation, up to where it starts. */
function leadIn(language: string): RegExp {
  // The language comes from a user's file, so only its letters may enter the pattern.
  const name = language.match(/\p{L}+/gu)?.join('.{1,3}') ?? 'translation';
  const subject = `(?:translat(?:ion|ed|es)|answer|${name}|übersetzung|traduction|traducción|traducirse)`;
  const verb = '(?:is|be|as|to|say|est|es|lautet)';
  return new RegExp(
    `\\b${subject}\\b(?:[^:\\n]{0,300}:|[^:\\n]{0,300}? ${verb}(?= ["“„«]))\\s*`,
    'giu',
  );
}

const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function linesOf(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter((line) => line && !isFence(line));
}

function unquoted(text: string, echo: string): string {
  const [first, second] = text.matchAll(QUOTATION);
  if (first && bare(first[1]) === echo) return (second ?? first)[1].trim();
  const inside = (first?.index === 0 ? first : QUOTED.exec(text))?.[1];
  // A model may close a quotation that it never opened, or be cut off inside one.
  return (inside ?? (first ? text : text.replace(/^["“„«]|["”“»]$/g, ''))).trim();
}

/** The translation alone, without the lead-in, quotes and notes that a model puts round it. */
function translationIn(reply: string, { input, target, language = '' }: Item): string {
  const proper = replyProper(reply).replaceAll('**', '');
  const echo = bare(input);
  // Where the item has such marks itself, they are part of the translation.
  const own = [input, target].flat().join('\n');
  const [hasQuotes, hasColon] = [/["“”„«»]|^['‘]/m.test(own), own.includes(':')];

  const leadsIn = ({ 0: lead, index }: RegExpExecArray): boolean => {
    const start = index + lead.length;
    const [next] = proper.slice(start, start + input.length + SLACK).split('\n');
    // A model may go on to translate its own answer back.
    if (bare(next) === echo) return false;
    const couldBeOwn = lead.includes(':') ? hasColon : hasQuotes;
    return !couldBeOwn || /\n|^translation/i.test(lead);
  };
  const lead = [...proper.matchAll(leadIn(language))].findLast(leadsIn);
  const rest = proper.slice(lead ? lead.index + lead[0].length : 0);
  const hasRemark = [target].flat().some((reference) => REMARKS.test(reference));
  const lines = linesOf((!hasRemark && rest.replace(REMARKS, '').trim()) || rest);
  const start = lines.findIndex(
    (line) => !line.endsWith(':') && bare(line.replace(/^\p{L}+:/u, '')) !== echo,
  );
  const text = lines.slice(Math.max(start, 0)).slice(0, linesOf(input).length).join('\n');
  return hasQuotes ? text : unquoted(text, echo);
}

const MAX_NGRAM = 6;
// Recall counts twice as much as precision: beta is 2.
const BETA_SQUARED = 4;

function gramsOf(characters: string[], length: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let start = 0; start + length <= characters.length; start++) {
    const gram = characters.slice(start, start + length).join('');
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

function chrfAgainst(written: string[], wanted: string[]): number {
  // Lengths that either text is too short for are left out of the means.
  const orders = Math.min(MAX_NGRAM, written.length, wanted.length);
  let [precision, recall] = [0, 0];
  for (let length = 1; length <= orders; length++) {
    const available = gramsOf(wanted, length);
    let shared = 0;
    for (const [gram, count] of gramsOf(written, length)) {
      shared += Math.min(count, available.get(gram) ?? 0);
    }
    precision += shared / (written.length - length + 1);
    recall += shared / (wanted.length - length + 1);
  }
  if (precision === 0) return 0;
  return ((1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall) / orders;
}

const charactersOf = (text: string): string[] => [...text.replace(/\p{White_Space}/gu, '')];

/** Sentence chrF (Popović, 2015) with sacreBLEU's defaults, from 0 to 1, against the best reference. */
export function chrf(hypothesis: string, references: readonly string[]): number {
  const written = charactersOf(hypothesis);
  return Math.max(
    0,
    ...references.map((reference) => chrfAgainst(written, charactersOf(reference))),
  );
}

type Form = (word: string) => string;

const STEMMERS = new Map<string, Form>(
  Object.entries({ dutch, english, french, german, italian, portuguese, russian, spanish }),
);

// NLTK's defaults: the weight of recall, and the size and steepness of the penalty for word order.
const ALPHA = 0.9;
const GAMMA = 0.5;
const BETA = 3;

// No real word is longer, and the English stemmer's time grows faster than a word's length.
const MAX_STEMMED_LENGTH = 64;

const tokensOf = (text: string): string[] =>
  text.toLowerCase().match(/\p{Ideo}|(?:(?!\p{Ideo})[\p{L}\p{M}\p{N}])+|\S/gu) ?? [];

/** Maps each word of the hypothesis to its match in the reference, working backwards as NLTK does. */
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

function meteorAgainst(written: string[], wanted: string[], stages: Form[]): number {
  const partners = align(written, wanted, stages);
  if (partners.size === 0) return 0;
  const chunks = [...partners].filter(
    ([place, partner]) => partners.get(place - 1) !== partner - 1,
  );
  const mean = partners.size / (ALPHA * wanted.length + (1 - ALPHA) * written.length);
  return mean * (1 - GAMMA * (chunks.length / partners.size) ** BETA);
}

const hasStemmer = (language: string): boolean => STEMMERS.has(language.toLowerCase());

/** METEOR (Banerjee and Lavie, 2005) with its exact and stem stages, against the best reference. */
export function meteor(
  hypothesis: string,
  references: readonly string[],
  language: string,
): number {
  const stem = STEMMERS.get(language.toLowerCase());
  const stages: Form[] = [(word) => word];
  if (stem) stages.push((word) => (word.length > MAX_STEMMED_LENGTH ? word : stem(word)));
  const written = tokensOf(hypothesis);
  return Math.max(
    0,
    ...references.map((reference) => meteorAgainst(written, tokensOf(reference), stages)),
  );
}

const referencesOf = ({ target }: Item): string[] =>
  [target].flat().filter((reference) => reference.trim());

export const translationScorer: Scorer = {
  id: 'translation',
  label: 'chrF, with METEOR beside it',
  graded: true,
  maxTokens: 320,
  prompt(item) {
    const { input, language } = item;
    // A small model tends to answer a text that is not quoted, but nested quotes confuse it.
    const text = /["“„«\n]/.test(input) ? input : `"${input}"`;
    return userPrompt(item, `Translate into ${language}: ${text}`);
  },

  async validateItem(item) {
    if (!item.language?.trim()) {
      return 'The language to translate into is not given. Add a "language" column with its English name, such as German.';
    }
    return referencesOf(item).length > 0 ? null : 'The reference translation is empty. Fill it in.';
  },

  async score(reply, item) {
    const language = item.language?.trim() ?? '';
    const extracted = translationIn(reply, item).normalize();
    const references = referencesOf(item).map((reference) => reference.normalize());
    return {
      value: chrf(extracted, references),
      correct: null,
      extracted,
      metrics: { METEOR: meteor(extracted, references, language) },
      ...(!hasStemmer(language) && {
        note: `There is no stemmer for ${language}, so METEOR counts exact matches only.`,
      }),
    };
  },
};
