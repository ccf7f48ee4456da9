import { supports } from '../../../engine/external/openai/reference.ts';
import type { Token } from '../../../engine/model.ts';
import type { Session } from '../../session.ts';
import { fullTokens, isWhole, type Finding } from '../../trace.ts';
import type { Fixing, Standing } from './remedy.ts';

const MOST_REPAIRS = 4;
// A repair shares the answer's token limit, but has at least this much room to end its sentence.
const LEAST_ROOM = 32;
const SPLICED = new Set(['arithmetic', 'contradiction']);

/**
 * Puts the right value where a check found a wrong one, and lets the model that wrote it go on
 * from there. The repair of an attempt is an attempt too; any other becomes the answer.
 */
export async function repairValues(
  session: Session,
  { version, parent }: Standing,
): Promise<Fixing> {
  const isAttempt = version.stage === 'sample';
  const fixed: Finding[] = [];
  while (supports(session.writerOf(version).info, 'prefill') && fixed.length < MOST_REPAIRS) {
    const findings = await session.faultsIn(version);
    const fault = findings.find((one) => SPLICED.has(one.check) && one.replacement !== undefined);
    if (!fault) break;
    const { lead, insert } = splice(fullTokens(version), fault, fault.replacement!);
    const repaired = await session.generate({
      stage: isAttempt ? 'sample' : 'revise',
      parent,
      model: session.writerOf(version),
      messages: session.messages,
      template: '',
      lead,
      insert,
      stopOnLoop: true,
      maxTokens: Math.max(LEAST_ROOM, session.settings.maxTokens - lead.length),
    });
    // What never ends must not replace an answer that was whole.
    if (isWhole(version) && !isWhole(repaired)) break;
    version = repaired;
    if (!isAttempt) session.accept(version);
    fixed.push(fault);
    parent = isAttempt ? version : (await session.check(version)).stage;
  }
  return { version, parent, fixed };
}

/** The tokens before a fault, and the text that takes over from them. */
export function splice(
  tokens: Token[],
  { start, end }: Pick<Finding, 'start' | 'end'>,
  replacement: string,
): { lead: Token[]; insert: string } {
  const lead: Token[] = [];
  let offset = 0;
  while (offset + tokens[lead.length].text.length <= start) {
    offset += tokens[lead.length].text.length;
    lead.push(tokens[lead.length]);
  }
  // A token without text holds the first bytes of the character after it.
  while (lead.at(-1)?.text === '') lead.pop();

  // Take in what closed the value, or the model may add digits or decimals to the new one.
  let rest = '';
  for (const token of tokens.slice(lead.length)) {
    if (/[^.,]/.test(rest.slice(end - offset))) break;
    rest += token.text;
  }
  return { lead, insert: rest.slice(0, start - offset) + replacement + rest.slice(end - offset) };
}
