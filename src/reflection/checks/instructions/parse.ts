import { directivesIn, ownWordsOf, replaceIdioms, REPLY } from './directives.ts';
import { asksForPieces, parseCounts } from './parse-counts.ts';
import { parseFormat, parseKeys } from './parse-format.ts';
import { parsePhrases } from './parse-phrases.ts';
import { MAX_RULES, type Rule, type RuleOf } from './rule.ts';

const ASKS_FOR_CODE =
  /\b(?:write|create|give|make|generate|fix|need|show)\b(?: \S+){0,5} (?:function|regex|regular expression|quer(?:y|ies)|code|command|(?:python|bash|shell|javascript|java|c\+\+) \w+|(?:script|program|method|class) (?:that|to|which))\b/i;
/** Past this, a prompt mostly holds a document, a template or a task of many parts. */
const MAX_PLAIN_SENTENCES = 20;
const ADDS_A_PART =
  /\b(?:add|include|put|with|have|give it) an? (?:\w+ )?(?:postscript|section|title|heading|subject line|footnote)\b/i;
const ABOUT_THE_REPLY = new RegExp(`\\byour (?:\\w+ )?${REPLY}|^(?:answer|reply|respond)\\b`, 'i');

/**
 * Parses the instructions that code can verify, and leaves out any that are in doubt. If the
 * question and the system prompt conflict, the question wins.
 */
export function parseInstructions(question: string, system = ''): Rule[] {
  const asked = rulesBySubject(question);
  return [...new Map([...rulesBySubject(system), ...asked]).values()].slice(0, MAX_RULES);
}

/** What a prompt tells the model about its reply. Each quotation stands as its index in `quotes`. */
export function directivesOf(prompt: string): { directives: string[]; quotes: string[] } {
  const { sentences, quotes } = ownWordsOf(prompt);
  let directives = [...new Set(sentences)].map(replaceIdioms).flatMap(directivesIn);
  // "It must return JSON" then says what the code does.
  const isOfCode = directives.some((directive) => ASKS_FOR_CODE.test(directive));
  if (isOfCode || new Set(sentences).size > MAX_PLAIN_SENTENCES) {
    directives = directives.filter((directive) => ABOUT_THE_REPLY.test(directive));
  }
  return { directives, quotes };
}

function rulesBySubject(prompt: string): Map<string, Rule> {
  const { directives, quotes } = directivesOf(prompt);
  const wantsList = directives.some((directive) =>
    /\b(?:list|bullet|number(?:ed| them))/i.test(directive),
  );
  const hasParts = ADDS_A_PART.test(prompt);
  const hasPieces = directives.some(asksForPieces);
  const rules = directives.flatMap((directive, at) => {
    // After "Add a postscript.", the "it" of "It must start with" may be the postscript.
    if (hasParts && /^it\b/i.test(directive)) return [];
    const isSure = (rule: Rule): boolean => {
      // Things that a later sentence asks for are a part of the reply, beside any other list.
      if (rule.kind === 'count' && rule.of === 'items') return at === 0 || wantsList;
      const isOfWhole =
        rule.kind === 'count' ? Boolean(rule.most) : ['start', 'end'].includes(rule.kind);
      const isOfAll = /\b(?:your (?:entire|whole)|in total|altogether)\b/i.test(directive);
      return !isOfWhole || !hasPieces || isOfAll;
    };
    return [
      ...parseCounts(directive, wantsList),
      ...parsePhrases(directive, quotes),
      ...parseFormat(directive),
    ].filter(isSure);
  });

  const merged = new Map<string, Rule | null>();
  for (const rule of rules) {
    const earlier = merged.get(subjectOf(rule));
    merged.set(subjectOf(rule), earlier === undefined ? rule : earlier && combine(earlier, rule));
  }
  if (merged.has('json')) {
    const keys = [...new Set(parseKeys(directives, quotes))].slice(0, MAX_RULES);
    if (keys.length > 0) merged.set('json', { kind: 'json', keys });
  }
  applyCountToList(merged);
  return new Map([...merged].filter((entry): entry is [string, Rule] => entry[1] !== null));
}

function subjectOf(rule: Rule): string {
  if (rule.kind === 'count') return rule.of;
  if (rule.kind === 'without') return rule.marks;
  const isWording = rule.kind === 'include' || rule.kind === 'exclude';
  return isWording ? `"${rule.phrase.toLowerCase()}"` : rule.kind;
}

/**
 * Combines two rules on one subject. Null if they clash, as each is then about some part of the
 * reply.
 */
function combine(a: Rule, b: Rule): Rule | null {
  if (a.kind === 'include' && b.kind === 'include') return a.times ? a : b;
  if (a.kind !== 'count' || b.kind !== 'count') {
    return JSON.stringify(a) === JSON.stringify(b) ? a : null;
  }
  const least = Math.max(a.least ?? 0, b.least ?? 0);
  const most = Math.min(a.most ?? Infinity, b.most ?? Infinity);
  if (least > most) return null;
  return { kind: 'count', of: a.of, ...(least > 0 && { least }), ...(most < Infinity && { most }) };
}

/** "Five fruits" and "as bullet points" make five bullet points. */
function applyCountToList(rules: Map<string, Rule | null>): void {
  const items = rules.get('items') as RuleOf<'count'> | null | undefined;
  for (const of of ['bullets', 'numbered'] as const) {
    const list = rules.get(of) as RuleOf<'count'> | null | undefined;
    if (!items || !list?.least) continue;
    rules.set(of, combine(list, { ...items, of }));
    rules.delete('items');
  }
}
