import * as v from 'valibot';
import { RulesSchema, type Rule } from '../../reflection/instructions/rule.ts';
import { faultIn } from '../../reflection/instructions/verify.ts';
import type { Item, Scorer } from '../task.ts';

const EXAMPLE = '[{"kind": "count", "of": "words", "most": 20}]';

const TargetSchema = v.pipe(
  v.array(v.pipe(v.string(), v.parseJson({}, 'It is not JSON'))),
  // A file may hold one rule, a list of rules, or a list of targets that are each a rule.
  v.transform((parts) => parts.flat()),
  RulesSchema,
);

function rulesOf(item: Item): { rules: Rule[] } | { problem: string } {
  const result = v.safeParse(TargetSchema, [item.target].flat());
  if (result.success) return { rules: result.output };
  const [issue] = result.issues;
  const [index, field] = (issue.path ?? []).map(({ key }) => key);
  const place = field === undefined ? '' : ` (rule ${Number(index) + 1}, "${String(field)}")`;
  return {
    problem: `The target must be a list of rules in JSON, such as ${EXAMPLE}. ${issue.message}${place}.`,
  };
}

export const constraintsScorer: Scorer = {
  id: 'constraints',
  label: 'instructions that code can verify',
  graded: false,
  maxTokens: 320,
  needsWholeAnswer: true,
  prompt: (item) => [...(item.history ?? []), { role: 'user', content: item.input }],
  async problemWith(item) {
    const target = rulesOf(item);
    return 'problem' in target ? target.problem : null;
  },
  async score(reply, item) {
    const extracted = reply.trim();
    const target = rulesOf(item);
    if ('problem' in target) return { value: 0, correct: false, extracted, note: target.problem };
    const faults = target.rules.flatMap((rule) => faultIn(reply, rule) ?? []);
    if (faults.length === 0) return { value: 1, correct: true, extracted };
    const value = 1 - faults.length / target.rules.length;
    return { value, correct: false, extracted, note: [...new Set(faults)].join(' ') };
  },
};
