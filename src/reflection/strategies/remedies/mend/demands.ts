import { brokenFormats } from '../../../checks/format.ts';
import { checkHouseRules } from '../../../checks/house-rules.ts';
import type { HouseRules } from '../../../house-rules.ts';
import { breachOf, type Breach } from '../../../checks/instructions/breach.ts';
import type { Rule, RuleOf } from '../../../checks/instructions/rule.ts';

/** All that code can hold the form of a reply to. */
export interface Demands {
  question: string;
  system?: string;
  rules: Rule[];
  house: HouseRules;
}

export function breachesOf(text: string, rules: Rule[]): Breach[] {
  return rules.flatMap((rule) => breachOf(text, rule) ?? []);
}

export function ruleOf<Kind extends Rule['kind']>(
  rules: Rule[],
  kind: Kind,
): RuleOf<Kind> | undefined {
  return rules.find((rule): rule is RuleOf<Kind> => rule.kind === kind);
}

export const countRules = (rules: Rule[]): RuleOf<'count'>[] =>
  rules.filter((rule) => rule.kind === 'count');

export function forbiddenBy({ rules, house }: Demands): string[] {
  const excluded = rules.flatMap((rule) => (rule.kind === 'exclude' ? [rule.phrase] : []));
  return [...excluded, ...house.forbidden];
}

/** The whole part counts the faults; the fraction grows with how far they are from mended. */
export function faultiness(answer: string, demands: Demands): number {
  const subject = { ...demands, answer };
  const breaches = breachesOf(answer, demands.rules);
  const distance = breaches.reduce((total, breach) => total + breach.distance, 0);
  const faults = breaches.length + checkHouseRules(subject).length + brokenFormats(subject).length;
  return faults + distance / (distance + 1);
}
