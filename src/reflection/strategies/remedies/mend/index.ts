import { isOfForm } from '../../../checks/check.ts';
import { fidelityOf, type Fidelity } from '../../../content.ts';
import { textOf, type Token } from '../../../../engine/model.ts';
import { readRules } from '../../../checks/instructions/read/index.ts';
import type { Session } from '../../../session.ts';
import type { Step } from '../../../step.ts';
import { fullText, fullTokens, isWhole, type Finding, type Stage } from '../../../trace.ts';
import type { Fixing, Standing } from '../remedy.ts';
import { countRules, faultiness, forbiddenBy, type Demands } from './demands.ts';
import { edited } from './edits.ts';
import { mustGrow, REWRITE, rewritesOf } from './rewrites.ts';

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
export async function mend(session: Session, { version, parent }: Standing): Promise<Fixing> {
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
