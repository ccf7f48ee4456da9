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
