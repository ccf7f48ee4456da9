import { brokenFormats } from '../../../checks/format.ts';
import { checkHouseRules } from '../../../checks/house-rules.ts';
import { namedIn } from '../../../content.ts';
import type { Message } from '../../../../engine/model.ts';
import { breachOf, demandOf } from '../../../checks/instructions/breach.ts';
import { countOf } from '../../../checks/instructions/count.ts';
import type { Rule } from '../../../checks/instructions/rule.ts';
import { capitalised } from '../../../checks/instructions/spans.ts';
import { breachesOf, countRules, forbiddenBy, ruleOf, type Demands } from './demands.ts';
import { LIST_MARKER, markerOf } from './layout.ts';

export const REWRITE = 'Rewrite your answer to fit, and give only the new answer.';
const MAX_NAMED = 12;

/** One way to ask the model for a version: what it reads, and how its reply begins. */
export interface Rewrite {
  messages: Message[];
  start: string;
}

/** The ways to ask for a mended `text`, from the likeliest to keep its content. */
export function rewritesOf(text: string, messages: Message[], demands: Demands): Rewrite[] {
  const need = `I need ${wantedOf(text, demands).join(', and ')}.`;
  const start = openingFor(demands.rules);
  const inView: Message[] = [
    ...messages,
    { role: 'assistant', content: text },
    { role: 'user', content: `${need} ${REWRITE}${toKeep(text, demands)}` },
  ];
  // A small model copies a draft that it can see.
  const afresh: Message[] = [
    ...messages.slice(0, -1),
    { role: 'user', content: `${messages.at(-1)!.content}\n\n${need}` },
  ];
  const onward = nextKey(text, demands.rules) ?? nextItem(text, demands.rules);
  return [
    ...(onward ? [{ messages, start: onward }] : []),
    { messages: inView, start },
    { messages: afresh, start },
  ];
}

/** Whether the rules want something that `text` lacks. */
export function mustGrow(text: string, rules: Rule[]): boolean {
  return breachesOf(text, rules).some(({ rule }) =>
    rule.kind === 'count'
      ? countOf(rule.of, text) < (rule.least ?? 0)
      : ['include', 'json', 'end'].includes(rule.kind),
  );
}

/** Each thing that the text is asked for and lacks, as a noun phrase. */
function wantedOf(answer: string, demands: Demands): string[] {
  const subject = { ...demands, answer };
  const words = checkHouseRules(subject).map(({ start, end }) => {
    const found = answer.slice(start, end);
    const isFound = (wording: string): boolean => wording.toLowerCase() === found.toLowerCase();
    const entry = demands.house.glossary.find(({ avoid }) => avoid.some(isFound));
    return entry ? `"${entry.term}" in place of "${found}"` : `a reply without "${found}"`;
  });
  return [
    ...new Set([
      ...breachesOf(answer, demands.rules).map(({ rule }) => demandOf(rule)),
      ...brokenFormats(subject).map(({ name }) => name),
      ...words,
    ]),
  ];
}

function toKeep(text: string, demands: Demands): string {
  const unwanted = [demands.question, ...forbiddenBy(demands)].join('\n').toLowerCase();
  const named = namedIn(text).filter((name) => !unwanted.includes(name.toLowerCase()));
  return named.length > 0 && named.length <= MAX_NAMED ? ` Keep this: ${named.join(', ')}` : '';
}

/** How the rules say that a reply begins; empty where they leave that open. */
function openingFor(rules: Rule[]): string {
  const json = ruleOf(rules, 'json');
  if (json) return json.keys ? `{${JSON.stringify(json.keys[0])}:` : '{"';
  const start = ruleOf(rules, 'start');
  if (start) return capitalised(start.phrase);
  const list = countRules(rules).find(
    ({ of, least }) => least && (of === 'bullets' || of === 'numbered'),
  );
  return list ? markerOf(list.of as 'bullets' | 'numbered', 0) : '';
}

/** The object with its first missing key begun. */
function nextKey(text: string, rules: Rule[]): string | null {
  const isObject = /^\{\s*"/.test(text) && !breachOf(text, { kind: 'json' });
  const key = ruleOf(rules, 'json')?.keys?.find((name) =>
    breachOf(text, { kind: 'json', keys: [name] }),
  );
  if (!isObject || key === undefined) return null;
  const gap = /^\{(\s*)/.exec(text)![1] || ' ';
  return `${text.trimEnd().slice(0, -1).trimEnd()},${gap}${JSON.stringify(key)}:`;
}

/** A list that is too short, with its next item begun. */
function nextItem(text: string, rules: Rule[]): string | null {
  const list = countOf('numbered', text) > 0 ? 'numbered' : 'bullets';
  const count = countOf(list, text);
  const isShort = countRules(rules).some(
    ({ of, least = 0 }) => (of === list || of === 'items') && count < least,
  );
  if (count === 0 || !isShort) return null;
  const lines = text.split('\n');
  const last = lines.findLastIndex((line) => LIST_MARKER.test(line.trim()));
  return `${lines.slice(0, last + 1).join('\n')}\n${markerOf(list, count)}`;
}
