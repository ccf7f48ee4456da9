import { supports } from '../../../engine/external/openai/reference.ts';
import type { Session } from '../../session.ts';
import type { Candidate, Repair } from '../../strategy.ts';
import { splice } from '../../text/tokens.ts';
import { fullTokens, isComplete, type Finding } from '../../trace.ts';

const MAX_REPAIRS = 4;
/** A repair shares the answer's token limit, but gets at least this many tokens to end its sentence. */
const MIN_TOKENS = 32;
const CHECKS_WITH_VALUES = new Set(['arithmetic', 'contradiction']);

/**
 * Replaces a wrong value with the right one, and has the model continue from there. A repaired
 * attempt is still only an attempt. Any other repaired version becomes the answer.
 */
export async function repairValues(
  session: Session,
  { version, parent }: Candidate,
): Promise<Repair> {
  const isAttempt = version.stage === 'sample';
  const repaired: Finding[] = [];
  while (supports(session.writerOf(version).info, 'prefill') && repaired.length < MAX_REPAIRS) {
    const fault = (await session.findingsIn(version)).find(
      ({ check, replacement }) => CHECKS_WITH_VALUES.has(check) && replacement !== undefined,
    );
    if (!fault) break;

    const prefix = splice(fullTokens(version), fault, fault.replacement!);
    const next = await session.generate({
      ...prefix,
      stage: isAttempt ? 'sample' : 'revise',
      parent,
      model: session.writerOf(version),
      stopOnLoop: true,
      maxTokens: Math.max(MIN_TOKENS, session.settings.maxTokens - prefix.lead.length),
    });
    if (isComplete(version) && !isComplete(next)) break;
    version = next;
    if (!isAttempt) session.accept(version);
    repaired.push(fault);
    parent = isAttempt ? version : (await session.check(version)).stage;
  }
  return { version, parent, repaired };
}
