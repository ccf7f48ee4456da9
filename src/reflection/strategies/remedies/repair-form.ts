import type { Message } from '../../../engine/model.ts';
import { isOfForm } from '../../checks/check.ts';
import { brokenFormats } from '../../checks/format.ts';
import { checkHouseRules } from '../../checks/house-rules.ts';
import { describeRule, violationOf } from '../../checks/instructions/check.ts';
import { countOf } from '../../checks/instructions/count.ts';
import { parseInstructions } from '../../checks/instructions/parse.ts';
import type { Rule } from '../../checks/instructions/rule.ts';
import type { Session } from '../../session.ts';
import type { Candidate, Repair } from '../../strategy.ts';
import { fidelityOf, namedIn, type Fidelity } from '../../text/fidelity.ts';
import { isListItem } from '../../text/markup.ts';
import { reusePrefix } from '../../text/tokens.ts';
import { capitalised } from '../../text/words.ts';
import { fullText, fullTokens, isComplete, type Finding, type Stage } from '../../trace.ts';
import {
  applyFormEdits,
  countRules,
  forbiddenBy,
  formPenalty,
  markerOf,
  ruleOf,
  violationsOf,
  type FormRules,
} from './form-edits.ts';

/** A stage, and its text after the edits by code. */
interface Attempt {
  source: Stage;
  text: string;
  faults: number;
  fidelity: Fidelity;
}

/** One way to ask the model for a version: what it reads, and how its reply begins. */
interface Rewrite {
  messages: Message[];
  start: string;
}

const REWRITE = 'Rewrite your answer to fit, and give only the new answer.';
const MAX_NAMED = 12;

// These leave room for any reply that keeps to a word limit.
const TOKENS_PER_WORD = 2;
const SPARE_TOKENS = 24;
const ABOUT_THE_FEEDBACK = /\b(?:prompt|house rules|glossary|apologi[sz]e|new answer)\b/i;

/**
 * Repairs broken instructions and house rules, by code if no meaning is at stake and otherwise by a
 * rewrite. A rewrite that keeps the content is accepted, and one that keeps a part is offered.
 */
export async function repairForm(
  session: Session,
  { version, parent }: Candidate,
): Promise<Repair> {
  const findings = await session.findingsIn(version);
  let repair: Repair = { version, parent, repaired: [] };
  if (!findings.some(isOfForm)) return repair;

  const form = formRulesOf(session);
  const all = await collectAttempts(session, repair, form);
  const otherFaults = (some: Finding[]): number => some.filter((one) => !isOfForm(one)).length;
  const firstValid = async (some: Attempt[]): Promise<Candidate | undefined> => {
    for (const { source, text } of some) {
      const result = await asStage(session, source, text, source === version ? parent : source);
      const checked = await session.check(result);
      if (otherFaults(checked.findings) <= otherFaults(findings)) {
        return { version: result, parent: checked.stage };
      }
    }
  };

  const before = formPenalty(fullText(version), form);
  const faithful = all.filter(({ fidelity, faults }) => fidelity === 'kept' && faults < before);
  const best = await firstValid(faithful.sort((a, b) => a.faults - b.faults));
  if (best) {
    session.accept(best.version);
    const remaining = new Set((await session.findingsIn(best.version)).map(requirementIn));
    const repaired = findings.filter((one) => isOfForm(one) && !remaining.has(requirementIn(one)));
    repair = { ...best, repaired };
  }
  if (!(await session.findingsIn(repair.version)).some(isOfForm)) return repair;
  const partial = all.filter(({ fidelity, faults }) => fidelity === 'partial' && faults === 0);
  return { ...repair, offered: (await firstValid(partial))?.version };
}

/** A version after the edits that code can make alone. */
export function withFormEdits(session: Session, version: Stage): Promise<Stage> {
  return asStage(session, version, editedText(version, formRulesOf(session)), version);
}

/** A cut-off answer is not edited, because it would then look finished. */
function editedText(version: Stage, form: FormRules): string {
  return isComplete(version) ? applyFormEdits(fullText(version), form) : fullText(version);
}

function formRulesOf({ question, system, house }: Session): FormRules {
  return { question, system, house, rules: parseInstructions(question, system) };
}

/** A finding's message says what was asked for, then after a semicolon what was found. */
const requirementIn = ({ message }: Finding): string => message.split(/; th(?:is|e) /)[0];

/**
 * Tries the edits by code and then each rewrite, until one keeps both the rules and the content.
 */
async function collectAttempts(
  session: Session,
  { version, parent }: Candidate,
  form: FormRules,
): Promise<Attempt[]> {
  const attemptOf = (source: Stage, text: string, fidelity: Fidelity): Attempt => {
    return { source, text, fidelity, faults: formPenalty(text, form) };
  };
  const draft = editedText(version, form);
  const all = [attemptOf(version, draft, 'kept')];
  const { question, userText, messages } = session;
  const forbidden = forbiddenBy(form);
  const context = { question, userText, forbidden, mustGrow: mustGrow(draft, form.rules) };

  for (const rewrite of rewritesOf(draft, session, form)) {
    if (all.some(({ fidelity, faults }) => fidelity === 'kept' && faults === 0)) break;
    const continues = rewrite.messages === messages;
    const stage = await session.generate({
      stage: 'revise',
      parent,
      model: session.writerOf(version),
      messages: rewrite.messages,
      template: continues ? '' : REWRITE,
      ...(continues ? reusePrefix(fullTokens(version), rewrite.start) : { insert: rewrite.start }),
      maxTokens: maxTokensFor(session, form),
      stopOnLoop: true,
    });
    const isAside =
      ABOUT_THE_FEEDBACK.test(stage.text) && !ABOUT_THE_FEEDBACK.test(userText + draft);
    if (!isComplete(stage) || stage.text.trim() === '' || isAside) continue;
    const text = applyFormEdits(fullText(stage), form);
    // In capitals, every word would pass for a name.
    const read = /\p{Ll}/u.test(text) ? text : fullText(stage);
    const attempt = attemptOf(stage, text, fidelityOf(draft, read, context));
    // A rewrite is only worth its risk if it removes a whole fault.
    if (Math.floor(attempt.faults) < Math.floor(all[0].faults)) all.push(attempt);
  }
  return all;
}

function maxTokensFor({ settings }: Session, { rules }: FormRules): number {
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
  const [model, prefix] = [session.writerOf(source), reusePrefix(fullTokens(source), text)];
  return session.generate({ stage: 'revise', parent, model, ...prefix, skipGeneration: true });
}

/** The prompts that ask for a repaired `text`, starting with the likeliest to keep its content. */
function rewritesOf(text: string, session: Session, form: FormRules): Rewrite[] {
  const { messages } = session;
  const need = `I need ${unmetRequirements(text, form).join(', and ')}.`;
  const start = requiredOpening(form.rules);
  const withDraft = session.followUp(text, `${need} ${REWRITE}${keepInstruction(text, form)}`);
  // A small model copies a draft that it can see.
  const withoutDraft: Message[] = [
    ...messages.slice(0, -1),
    { role: 'user', content: `${messages.at(-1)!.content}\n\n${need}` },
  ];
  const continuation = nextKey(text, form.rules) ?? nextItem(text, form.rules);
  return [
    ...(continuation ? [{ messages, start: continuation }] : []),
    { messages: withDraft, start },
    { messages: withoutDraft, start },
  ];
}

/** Whether the rules want something that `text` lacks. */
function mustGrow(text: string, rules: Rule[]): boolean {
  return violationsOf(text, rules).some(({ rule }) =>
    rule.kind === 'count'
      ? countOf(rule.of, text) < (rule.least ?? 0)
      : ['include', 'json', 'end'].includes(rule.kind),
  );
}

/** Each requirement that the text fails, as a noun phrase. */
function unmetRequirements(answer: string, form: FormRules): string[] {
  const subject = { ...form, answer };
  const words = checkHouseRules(subject).map(({ start, end }) => {
    const found = answer.slice(start, end);
    const isFound = (wording: string): boolean => wording.toLowerCase() === found.toLowerCase();
    const entry = form.house.glossary.find(({ avoid }) => avoid.some(isFound));
    return entry ? `"${entry.term}" in place of "${found}"` : `a reply without "${found}"`;
  });
  return [
    ...new Set([
      ...violationsOf(answer, form.rules).map(({ rule }) => describeRule(rule)),
      ...brokenFormats(subject).map(({ name }) => name),
      ...words,
    ]),
  ];
}

function keepInstruction(text: string, form: FormRules): string {
  const unwanted = [form.question, ...forbiddenBy(form)].join('\n').toLowerCase();
  const named = namedIn(text).filter((name) => !unwanted.includes(name.toLowerCase()));
  return named.length > 0 && named.length <= MAX_NAMED ? ` Keep this: ${named.join(', ')}` : '';
}

/** The prefill that the rules imply, which is empty if they allow any opening. */
function requiredOpening(rules: Rule[]): string {
  const json = ruleOf(rules, 'json');
  if (json) return json.keys ? `{${JSON.stringify(json.keys[0])}:` : '{"';
  const start = ruleOf(rules, 'start');
  if (start) return capitalised(start.phrase);
  const list = countRules(rules).find(
    ({ of, least }) => least && (of === 'bullets' || of === 'numbered'),
  );
  return list ? markerOf(list.of as 'bullets' | 'numbered', 0) : '';
}

/** The JSON object, continued up to the value of its first missing key. */
function nextKey(text: string, rules: Rule[]): string | null {
  const isObject = /^\{\s*"/.test(text) && !violationOf(text, { kind: 'json' });
  const key = ruleOf(rules, 'json')?.keys?.find((name) =>
    violationOf(text, { kind: 'json', keys: [name] }),
  );
  if (!isObject || key === undefined) return null;
  const gap = /^\{(\s*)/.exec(text)![1] || ' ';
  return `${text.trimEnd().slice(0, -1).trimEnd()},${gap}${JSON.stringify(key)}:`;
}

/** A list that is too short, continued up to the marker of its next item. */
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
