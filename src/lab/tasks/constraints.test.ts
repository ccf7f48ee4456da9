import { describe, expect, it } from 'vitest';
import type { Rule, RuleOf } from '../../reflection/checks/instructions/rule.ts';
import { constraintsScorer } from './scorers/constraints.ts';
import { marking } from '../testing/marking.ts';
import { constraintsTask } from './constraints.ts';

const { score } = marking(constraintsScorer);

/** Builds a reply that should keep all the rules, as proof that one exists. */
function witness(rules: Rule[], subject: string): string {
  const all = <Kind extends Rule['kind']>(kind: Kind) =>
    rules.filter((rule): rule is RuleOf<Kind> => rule.kind === kind);
  const [start, end] = [all('start')[0]?.phrase ?? '', all('end')[0]?.phrase ?? ''];
  const length = all('count').find(({ of }) => of === 'words')?.least ?? 0;
  const layout = all('count').find(({ of }) => of !== 'words');
  const needed = all('include').flatMap(({ phrase, times = 1 }) => Array(times).fill(phrase));
  const first = [
    start,
    ...needed,
    subject,
    'odd old elms',
    ...Array(Math.max(0, length - 4)).fill('la'),
  ]
    .join(' ')
    .trim();
  const parts = Array.from({ length: layout?.least ?? 1 }, (_, index) => {
    const mark = { bullets: '- ', numbered: `${index + 1}. ` }[layout?.of as string] ?? '';
    return `${mark}${index === 0 ? first : ''} ${'l'.repeat(index + 2)}a`;
  });
  const text = `${parts.join('.\n\n')} ${end}`;
  const keys = all('json')[0]?.keys;
  const reply = keys ? JSON.stringify(Object.fromEntries(keys.map((key) => [key, text]))) : text;
  const letters = all('case')[0]?.letters;
  if (!letters) return reply;
  return letters === 'upper' ? reply.toUpperCase() : reply.toLowerCase();
}

describe.each([1, 2, 3])('the constraints task at level %i', (level) => {
  const { items } = constraintsTask.items({ level, seed: 5, count: 600 });

  it('gives that many rules and a subject, which can all be kept at once', async () => {
    expect(items).toHaveLength(600);
    for (const item of items) {
      const rules = JSON.parse(item.target as string);
      expect(rules).toHaveLength(level + 1);
      const [subject] = rules.at(-1).words;
      expect(await score(witness(rules, subject), item), item.input).toMatchObject({
        correct: true,
      });
    }
  });

  it('states every phrase, key and number that it verifies', () => {
    for (const { input, target } of items) {
      for (const { phrase, keys = [], least, most, times } of JSON.parse(target as string)) {
        const stated = [phrase, ...keys, least, most, times].filter(
          (each) => ![undefined, 1, '?'].includes(each),
        );
        for (const each of stated) expect(input).toContain(String(each));
      }
    }
  });
});
