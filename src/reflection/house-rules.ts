import * as v from 'valibot';
import type { HouseRules } from './settings.ts';

const MAX_TERMS = 1000;
const MAX_WORDINGS = 20;
const MAX_TERM_LENGTH = 200;
const MAX_GUIDELINE_LENGTH = 2000;

const Term = v.pipe(
  v.string('A term must be text'),
  v.trim(),
  v.nonEmpty('A term cannot be empty'),
  v.maxLength(MAX_TERM_LENGTH, `A term can have at most ${MAX_TERM_LENGTH} characters`),
);

const Entry = v.strictObject(
  {
    term: Term,
    avoid: v.pipe(
      v.array(Term, '"avoid" must be a list of wordings'),
      v.maxLength(MAX_WORDINGS, `A term can replace at most ${MAX_WORDINGS} wordings`),
    ),
  },
  'A glossary entry must have "term" and "avoid", and nothing else',
);

/** House rules from a file or a form. A part that is left out is empty. */
export const HouseRulesSchema: v.GenericSchema<unknown, HouseRules> = v.strictObject(
  {
    glossary: v.optional(
      v.pipe(
        v.array(Entry, '"glossary" must be a list'),
        v.maxLength(MAX_TERMS, `The glossary can have at most ${MAX_TERMS} terms`),
      ),
      () => [],
    ),
    forbidden: v.optional(
      v.pipe(
        v.array(Term, '"forbidden" must be a list of terms'),
        v.maxLength(MAX_TERMS, `At most ${MAX_TERMS} terms can be forbidden`),
      ),
      () => [],
    ),
    guideline: v.optional(
      v.pipe(
        v.string('"guideline" must be text'),
        v.trim(),
        v.maxLength(
          MAX_GUIDELINE_LENGTH,
          `The guideline can have at most ${MAX_GUIDELINE_LENGTH} characters`,
        ),
      ),
      '',
    ),
  },
  'House rules must be an object with only "glossary", "forbidden" and "guideline"',
);

/** House rules as they are typed, with lists as text. */
export interface HouseForm {
  glossary: { term: string; avoid: string }[];
  forbidden: string;
  guideline: string;
}

export function toHouseForm({ glossary, forbidden, guideline }: HouseRules): HouseForm {
  return {
    glossary: glossary.map(({ term, avoid }) => ({ term, avoid: avoid.join(', ') })),
    forbidden: forbidden.join(', '),
    guideline,
  };
}

/** The rules that a form holds, or what is wrong with it. A row that is half filled in is left out. */
export function parseHouseForm(form: HouseForm): HouseRules | { problem: string } {
  const parsed = v.safeParse(HouseRulesSchema, {
    glossary: form.glossary
      .map(({ term, avoid }) => ({ term: term.trim(), avoid: termsIn(avoid) }))
      .filter(({ term, avoid }) => term && avoid.length > 0),
    forbidden: termsIn(form.forbidden),
    guideline: form.guideline.trim(),
  });
  return parsed.success ? parsed.output : { problem: parsed.issues[0].message };
}

function termsIn(list: string): string[] {
  const terms = list.split(/[,，、\n]/).map((term) => term.trim());
  return [...new Set(terms.filter(Boolean))];
}
