import { textOf, type Message, type Token } from '../../../engine/model.ts';
import { isOfForm } from '../../checks/check.ts';
import { brokenFormats } from '../../checks/format.ts';
import { checkHouseRules } from '../../checks/house-rules.ts';
import { breachOf, demandOf } from '../../checks/instructions/check.ts';
import { countOf } from '../../checks/instructions/count.ts';
import { readRules } from '../../checks/instructions/parse.ts';
import type { Rule } from '../../checks/instructions/rule.ts';
import type { Session } from '../../session.ts';
import type { Step } from '../../step.ts';
import { fidelityOf, namedIn, type Fidelity } from '../../text/fidelity.ts';
import { isListItem } from '../../text/markup.ts';
import { capitalised } from '../../text/words.ts';
import { fullText, fullTokens, isWhole, type Finding, type Stage } from '../../trace.ts';
import {
  breachesOf,
  countRules,
  edited,
  faultiness,
  forbiddenBy,
  markerOf,
  ruleOf,
  type Demands,
} from './form-edits.ts';
import type { Fixing, Standing } from './remedy.ts';

const REWRITE = 'Rewrite your answer to fit, and give only the new answer.';
const MAX_NAMED = 12;

/** One way to ask the model for a version: what it reads, and how its reply begins. */
interface Rewrite {
  messages: Message[];
  start: string;
}

/** The ways to ask for a mended `text`, from the likeliest to keep its content. */
function rewritesOf(text: string, messages: Message[], demands: Demands): Rewrite[] {
  const need = `I need ${wantedOf(text, demands).join(', and ')}.`;
  const start = drillDownFor(demands.rules);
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
function mustGrow(text: string, rules: Rule[]): boolean {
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
function drillDownFor(rules: Rule[]): string {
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
  const last = lines.findLastIndex(isListItem);
  return `${lines.slice(0, last + 1).join('\n')}\n${markerOf(list, count)}`;
}

// Roomy enough for any reply that keeps a limit on words.
const TOKENS_PER_WORD = 2;
const SPARE_TOKENS = 24;
const ABOUT_THE_FEEDBACK = /\b(?:prompt|house rules|glossary|apologi[sz]e|new answer)\b/i;

/** What the model wrote, and what code's edits make of it. */
interface Attempt {
  source: Stage;
  text: string;
  faults: number;
  fidelity: Fidelity;
}

/**
 * Mends broken instructions and house rules: by code where no meaning is at stake, or else by a
 * rewrite. One that keeps the content replaces the version. One that keeps a part is only offered.
 */
export async function repairForm(session: Session, { version, parent }: Standing): Promise<Fixing> {
  const findings = await session.faultsIn(version);
  let fixing: Fixing = { version, parent, fixed: [] };
  if (!findings.some(isOfForm)) return fixing;

  const demands = demandsOf(session);
  const all = await attempts(session, fixing, demands);
  const otherFaults = (some: Finding[]): number => some.filter((one) => !isOfForm(one)).length;
  const firstSound = async (some: Attempt[]): Promise<Standing | undefined> => {
    for (const { source, text } of some) {
      const result = await asStage(session, source, text, source === version ? parent : source);
      const checked = await session.check(result);
      if (otherFaults(checked.findings) <= otherFaults(findings)) {
        return { version: result, parent: checked.stage };
      }
    }
  };

  const before = faultiness(fullText(version), demands);
  const faithful = all.filter(({ fidelity, faults }) => fidelity === 'kept' && faults < before);
  const best = await firstSound(faithful.sort((a, b) => a.faults - b.faults));
  if (best) {
    session.accept(best.version);
    const remaining = new Set((await session.faultsIn(best.version)).map(demandIn));
    const fixed = findings.filter((one) => isOfForm(one) && !remaining.has(demandIn(one)));
    fixing = { ...best, fixed };
  }
  if (!(await session.faultsIn(fixing.version)).some(isOfForm)) return fixing;
  const partial = all.filter(({ fidelity, faults }) => fidelity === 'partial' && faults === 0);
  return { ...fixing, offered: (await firstSound(partial))?.version };
}

/** A version after the edits that code can make alone. */
export function editedByCode(session: Session, version: Stage): Promise<Stage> {
  return asStage(session, version, editedText(version, demandsOf(session)), version);
}

/** An edit would pass a cut-off answer off as finished, so such a one stays as it is. */
function editedText(version: Stage, demands: Demands): string {
  return isWhole(version) ? edited(fullText(version), demands) : fullText(version);
}

function demandsOf({ question, messages, house }: Session): Demands {
  const system = messages.find(({ role }) => role === 'system')?.content;
  return { question, system, house, rules: readRules(question, system) };
}

/** A finding's message says what was asked for, then after a semicolon what was found. */
const demandIn = ({ message }: Finding): string => message.split(/; th(?:is|e) /)[0];

/** Code's own edit, then each rewrite, until one keeps both the rules and the content. */
async function attempts(
  session: Session,
  { version, parent }: Standing,
  demands: Demands,
): Promise<Attempt[]> {
  const attemptOf = (source: Stage, text: string, fidelity: Fidelity): Attempt => {
    return { source, text, fidelity, faults: faultiness(text, demands) };
  };
  const draft = editedText(version, demands);
  const all = [attemptOf(version, draft, 'kept')];
  const { question, given, messages } = session;
  const forbidden = forbiddenBy(demands);
  const context = { question, given, forbidden, mustGrow: mustGrow(draft, demands.rules) };

  for (const rewrite of rewritesOf(draft, messages, demands)) {
    if (all.some(({ fidelity, faults }) => fidelity === 'kept' && faults === 0)) break;
    const goesOn = rewrite.messages === messages;
    const stage = await revise(session, parent, {
      model: session.writerOf(version),
      messages: rewrite.messages,
      template: goesOn ? '' : REWRITE,
      ...(goesOn ? continuing(fullTokens(version), rewrite.start) : { insert: rewrite.start }),
      maxTokens: roomFor(session, demands),
      stopOnLoop: true,
    });
    const isAside = ABOUT_THE_FEEDBACK.test(stage.text) && !ABOUT_THE_FEEDBACK.test(given + draft);
    if (!isWhole(stage) || stage.text.trim() === '' || isAside) continue;
    const text = edited(fullText(stage), demands);
    // In capitals, every word would pass for a name.
    const read = /\p{Ll}/u.test(text) ? text : fullText(stage);
    const attempt = attemptOf(stage, text, fidelityOf(draft, read, context));
    // New words are a risk, which coming a little nearer does not make up for.
    if (Math.floor(attempt.faults) < Math.floor(all[0].faults)) all.push(attempt);
  }
  return all;
}

function roomFor({ settings }: Session, { rules }: Demands): number {
  const words = countRules(rules).find(({ of }) => of === 'words')?.most ?? Infinity;
  return Math.min(settings.maxTokens, words * TOKENS_PER_WORD + SPARE_TOKENS);
}

async function asStage(
  session: Session,
  source: Stage,
  text: string,
  parent: Stage,
): Promise<Stage> {
  if (text === fullText(source)) return source;
  const model = session.writerOf(source);
  return revise(session, parent, { model, ...continuing(fullTokens(source), text), isWhole: true });
}

/** `text` as the tokens that it shares with an earlier version, and the rest. */
function continuing(tokens: Token[], text: string): { lead: Token[]; insert: string } {
  const lead: Token[] = [];
  let offset = 0;
  for (const token of tokens) {
    if (!text.startsWith(token.text, offset)) break;
    lead.push(token);
    offset += token.text.length;
  }
  // A token without text ends the turn, or holds the first bytes of the character after it.
  while (lead.at(-1)?.text === '') lead.pop();
  return { lead, insert: text.slice(textOf(lead).length) };
}

function revise(
  session: Session,
  parent: Stage,
  step: Partial<Step> & Pick<Step, 'model'>,
): Promise<Stage> {
  return session.generate({
    stage: 'revise',
    parent,
    messages: session.messages,
    template: '',
    ...step,
  });
}
