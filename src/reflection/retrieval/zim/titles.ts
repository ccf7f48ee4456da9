// Finds the articles that a text names, by walking the archive's sorted titles one word at a time.
import { termsOf } from '../../text/terms.ts';
import { capitalised, type TextSpan } from '../../text/words.ts';
import type { Entry, Range, ZimFile } from './zim-file.ts';

/** An entry whose title stands in the text. A higher `rank` is more likely to be its subject. */
export interface Named {
  entry: Entry;
  rank: number;
}

const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });
const MAX_STARTS = 40;
const MAX_TITLE_WORDS = 10;
/** "Harvard" stands for "Harvard University" only where few other titles begin with it. */
const MAX_COMPLETIONS = 2;
const MAX_QUALIFIED = 24;
const ENDINGS = /(?:['’]s?|(?<=\p{L}{3})s)$/u;
const IS_NAME = /^\p{Lu}/u;

/** In text that `isEdited`, a name has its capital, so one word without it names nothing. */
export async function titlesIn(zim: ZimFile, text: string, isEdited: boolean): Promise<Named[]> {
  const words = [...WORDS.segment(text)]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment, index }) => ({ text: segment, start: index, end: index + segment.length }));
  const starts = [...words.keys()].filter(
    (at) => at < MAX_STARTS / 2 || !isEdited || IS_NAME.test(words[at].text),
  );
  const context = new Set(termsOf(text));
  const found = await Promise.all(
    starts.slice(0, MAX_STARTS).map(async (at) => {
      const named = await walk(zim, text, words.slice(at, at + MAX_TITLE_WORDS), context);
      const isPlain = isEdited && !IS_NAME.test(words[at].text);
      return isPlain
        ? named.filter(({ rank }) => rank >= 2).map((each) => ({ ...each, rank: 1 }))
        : named;
    }),
  );
  return found.flat();
}

/** The titles that begin at the first of `words`, in whatever case each word was typed. */
async function walk(
  zim: ZimFile,
  text: string,
  words: TextSpan[],
  context: Set<string>,
): Promise<Named[]> {
  const found: Named[] = [];
  let prefixes: { prefix: string; range?: Range }[] = [{ prefix: '' }];
  for (const [at, word] of words.entries()) {
    const gap = at === 0 ? '' : text.slice(words[at - 1].end, word.start).replace(/\s+/g, ' ');
    const phrase = text.slice(words[0].start, word.end);
    const { length: terms } = termsOf(phrase);
    // Any word has a capital at the start of a sentence.
    const opensSentence = /(?:^|[.!?\n])\W*$/.test(text.slice(0, word.start).slice(-8));
    const isName = IS_NAME.test(word.text) && !opensSentence;
    const rank = terms + Number(isName) + at / MAX_TITLE_WORDS;
    const longer: typeof prefixes = [];
    for (const before of prefixes) {
      for (const form of formsOf(word.text)) {
        const prefix = before.prefix + gap + form;
        const range = await zim.titlesFrom(prefix, before.range);
        if (range.from === range.to) continue;
        longer.push({ prefix, range });
        if (terms === 0) continue;
        const entry = await zim.titled(range.from);
        if (entry.title === prefix) found.push({ entry, rank });
        else if (IS_NAME.test(word.text)) {
          const completions = await entriesIn(zim, `${prefix} `, range, MAX_COMPLETIONS);
          found.push(...completions.map((entry) => ({ entry, rank: rank - 1 })));
        }
        // "Mercury (planet)" is meant where the text also has "planet".
        for (const entry of await entriesIn(zim, `${prefix} (`, range, MAX_QUALIFIED)) {
          const fits = termsOf(entry.title.slice(prefix.length)).some((term) => context.has(term));
          if (fits) found.push({ entry, rank: rank + 1 });
        }
      }
    }
    if ((prefixes = longer).length === 0) break;
  }
  return found;
}

function formsOf(word: string): Set<string> {
  const lower = word.toLowerCase();
  const cases = [word, capitalised(lower), lower, word.toUpperCase()];
  const forms = cases.flatMap((form) => [form, form.replace(ENDINGS, '')]);
  return new Set(forms.map((form) => form.replaceAll('’', "'").normalize()));
}

/** The entries whose titles begin with `prefix`, or none if there are more than `max`. */
async function entriesIn(
  zim: ZimFile,
  prefix: string,
  within: Range,
  max: number,
): Promise<Entry[]> {
  const { from, to } = await zim.titlesFrom(prefix, within);
  const length = to - from > max ? 0 : to - from;
  return Promise.all(Array.from({ length }, (_, at) => zim.titled(from + at)));
}
