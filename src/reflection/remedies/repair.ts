import type { Token } from '../model.ts';
import type { Session } from '../session.ts';
import { fullTokens, type Finding, type Outcome, type Stage } from '../trace.ts';

const MOST_REPAIRS = 4;

/** Puts the right value where a check found a wrong one, and lets the model go on from there. */
export async function repair(
  session: Session,
  draft: Stage,
  gate: Stage,
  firstFault: Finding,
): Promise<Outcome> {
  const repaired: Finding[] = [];
  let [version, parent] = [draft, gate];
  let fault: Finding | undefined = firstFault;
  while (fault?.replacement !== undefined && repaired.length < MOST_REPAIRS) {
    const { lead, insert } = splice(fullTokens(version), fault, fault.replacement);
    version = await session.generate({
      stage: 'revise',
      parent,
      model: session.generator,
      messages: session.messages,
      template: '',
      lead,
      insert,
    });
    session.accept(version);
    repaired.push(fault);
    const checked = await session.check(version);
    [parent, fault] = [checked.stage, checked.findings.at(0)];
  }

  const remaining = fault ? ` One fault remains: ${fault.message}` : '';
  if (repaired.length === 0) return { kind: 'kept', reason: `${gate.text}${remaining}` };
  const found = repaired.map(({ message }) => message).join(' ');
  return {
    kind: 'repaired',
    reason: `${found} Code put in the right value and the model went on from there.${remaining}`,
  };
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
