import * as v from 'valibot';

export const MOST_RULES = 100;
const LONGEST_PHRASE = 1000;

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Phrase = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty('A phrase cannot be empty'),
  v.maxLength(LONGEST_PHRASE),
);

const CountRule = v.pipe(
  v.strictObject({
    kind: v.literal('count'),
    of: v.picklist([
      'characters',
      'words',
      'sentences',
      'lines',
      'paragraphs',
      'bullets',
      'numbered',
      'items',
    ]),
    least: v.optional(Count),
    most: v.optional(Count),
  }),
  v.check(({ least, most }) => (least ?? most) !== undefined, 'Give "least", "most" or both'),
  v.check(({ least = 0, most = Infinity }) => least <= most, '"least" cannot be above "most"'),
);

export const RuleSchema = v.variant('kind', [
  CountRule,
  v.strictObject({
    kind: v.literal('include'),
    phrase: Phrase,
    times: v.optional(v.pipe(Count, v.minValue(1))),
  }),
  v.strictObject({ kind: v.literal('exclude'), phrase: Phrase }),
  v.strictObject({ kind: v.literal('start'), phrase: Phrase }),
  v.strictObject({ kind: v.literal('end'), phrase: Phrase }),
  v.strictObject({ kind: v.literal('case'), letters: v.picklist(['lower', 'upper']) }),
  v.strictObject({
    kind: v.literal('without'),
    marks: v.picklist(['commas', 'digits', 'exclamations']),
  }),
  v.strictObject({ kind: v.literal('json'), keys: v.optional(v.array(v.string())) }),
]);

export function listOfRules<Member>(
  member: v.GenericSchema<unknown, Member>,
): v.GenericSchema<unknown[], Member[]> {
  return v.pipe(
    v.array(member),
    v.nonEmpty('Give at least one rule'),
    v.maxLength(MOST_RULES, `Give at most ${MOST_RULES} rules`),
  );
}

/** An instruction about the form of a reply that code can verify. */
export type Rule = v.InferOutput<typeof RuleSchema>;
export type RuleOf<Kind extends Rule['kind']> = Extract<Rule, { kind: Kind }>;
export type Unit = RuleOf<'count'>['of'];
