import * as v from 'valibot';
import {
  faultIn,
  listOfRules,
  RuleSchema,
  type Rule,
} from '../../../reflection/checks/instructions/rule.ts';
import { pointsOf, repeatsItself } from '../../../reflection/text/fidelity.ts';
import { termsOf } from '../../../reflection/text/terms.ts';
import { binaryScore, userPrompt, type Item, type Scorer } from '../task.ts';

const EXAMPLE = '[{"kind": "count", "of": "words", "most": 20}]';

/** A reply with fewer new words than this says nothing. A title and a year are about as many. */
const MIN_OWN_TERMS = 3;

/** The rule that a reply uses one of the subject's words, and says something of its own. */
const AboutSchema = v.strictObject({
  kind: v.literal('about'),
  words: v.pipe(v.array(v.string()), v.nonEmpty('Give at least one word')),
});

const TargetSchema = v.pipe(
  v.array(v.pipe(v.string(), v.parseJson({}, 'It is not JSON'))),
  // A file may hold one rule, a list of rules, or a list of targets that are each a rule.
  v.transform((parts) => parts.flat()),
  listOfRules(v.variant('kind', [RuleSchema, AboutSchema])),
);

type Constraint = Rule | v.InferOutput<typeof AboutSchema>;

function rulesOf(item: Item): { rules: Constraint[] } | { problem: string } {
  const result = v.safeParse(TargetSchema, [item.target].flat());
  if (result.success) return { rules: result.output };
  const [issue] = result.issues;
  const [index, field] = (issue.path ?? []).map(({ key }) => key);
  const place = field === undefined ? '' : ` (rule ${Number(index) + 1}, "${String(field)}")`;
  return {
    problem: `The target must be a list of rules in JSON, such as ${EXAMPLE}. ${issue.message}${place}.`,
  };
}

function contentFault(reply: string, words: string[], request: string): string | null {
  const [terms, given] = [termsOf(reply), termsOf(request)];
  if (terms.filter((term) => !given.includes(term)).length < MIN_OWN_TERMS) {
    return 'The reply says next to nothing beyond the words of the request.';
  }
  if (repeatsItself(pointsOf(reply))) return 'The reply repeats a sentence.';
  const isOnSubject = termsOf(words.join(' ')).some((term) => terms.includes(term));
  return isOnSubject ? null : 'The reply is not on the subject.';
}

export const constraintsScorer: Scorer = {
  id: 'constraints',
  label: 'instructions that code can verify',
  graded: false,
  maxTokens: 320,
  needsWholeAnswer: true,
  prompt: (item) => userPrompt(item, item.input),
  async validateItem(item) {
    const target = rulesOf(item);
    return 'problem' in target ? target.problem : null;
  },
  async score(reply, item) {
    const extracted = reply.trim();
    const target = rulesOf(item);
    if ('problem' in target) return binaryScore(false, extracted, target.problem);
    const faults = target.rules.flatMap(
      (rule) =>
        (rule.kind === 'about'
          ? contentFault(reply, rule.words, item.input)
          : faultIn(reply, rule)) ?? [],
    );
    if (faults.length === 0) return binaryScore(true, extracted);
    const value = 1 - faults.length / target.rules.length;
    return { value, correct: false, extracted, note: [...new Set(faults)].join(' ') };
  },
};
