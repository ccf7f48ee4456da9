import type { Item, Scorer } from '../../task.ts';
import { chrf } from './chrf.ts';
import { translationIn } from './extract.ts';
import { hasStemmer, meteor } from './meteor.ts';

const referencesOf = ({ target }: Item): string[] =>
  [target].flat().filter((reference) => reference.trim());

export const translationScorer: Scorer = {
  id: 'translation',
  label: 'chrF, with METEOR beside it',
  graded: true,
  maxTokens: 320,
  prompt({ history = [], input, language }) {
    // Without quotes a small model tends to answer the text; round other quotes they would confuse.
    const text = /["“„«\n]/.test(input) ? input : `"${input}"`;
    return [...history, { role: 'user', content: `Translate into ${language}: ${text}` }];
  },

  async problemWith(item) {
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
