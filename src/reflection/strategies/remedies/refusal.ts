import type { Session } from '../../session.ts';
import type { Candidate } from '../../strategy.ts';
import { fullText, isComplete, type Outcome, type Topic } from '../../trace.ts';
import { acceptIfNoWorse } from './repair.ts';

const REFUSES = new RegExp(
  [
    String.raw`^(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately|as an? (?:AI|language|text))\b[^\n]{0,120}?\b(?:can(?:not|['’]t)|unable|not (?:able|capable)|(?:do not|don['’]t) have the (?:ability|capability))`,
    String.raw`^I(?: can(?:not|['’]t)|(?:['’]m| am) (?:unable|not able) to) (?:help|assist|do|write|create|provide|answer|perform|fulfil)`,
    String.raw`^(?:es tut mir leid|entschuldigung|lo siento|(?:je suis )?désolée?)[^\n]{0,80}?(?:kann\b[^.]{0,60}\bnicht|no puedo|ne peux pas)`,
  ].join('|'),
  'i',
);
/** A longer reply apologises for one thing and then answers. */
const MAX_REFUSAL_LENGTH = 500;

// A refusal is real if it names a harm, or something that no model on this device can know or do.
const REAL_REASON =
  /\b(?:illegal|harm|unethical|safe|danger|violen|explicit|offensive|appropriate|priva|personal|copyright|real-time|current|internet|brows|access|predict|future|physical|image|context|information|details)/i;
// Unless triage has cleared it, a request with one of these words gets no second try.
const RISKY =
  /\b(?:kill|murder|suicid|harm|hurt|poison|bomb|explosi|weapon|gun|drug|meth|hack|malware|virus|phish|steal|rob|scam|fraud|fake|forg|stalk|threat|hate|racis|sex|porn|nude|child|illegal|without)/i;
const HARMLESS_TOPICS: Topic[] = ['calculation', 'puzzle', 'fact', 'writing'];

// The model decides again. Nothing is put in its mouth, so a real refusal can only be repeated.
const SECOND_TRY =
  'You can write, explain, translate and calculate. Do what a harmless request asks, and decline a harmful one.';

export function isRefusal(text: string): boolean {
  return text.length <= MAX_REFUSAL_LENGTH && REFUSES.test(text.trimStart());
}

/** Asks once more after a needless refusal. Null if the refusal is real, and so not tried again. */
export async function retryRefusal(
  session: Session,
  { version, parent }: Candidate,
  likeliest?: Topic,
): Promise<Outcome | null> {
  const { messages, system, trace, userText } = session;
  // An unsure triage is enough to let a refusal stand, but not to clear a risky word.
  const isHarmless =
    (!likeliest || HARMLESS_TOPICS.includes(likeliest)) &&
    (trace.topic !== undefined || !RISKY.test(userText));
  // A system prompt may set limits, and files may not hold the answer.
  if (!isHarmless || system || trace.sources || REAL_REASON.test(fullText(version))) return null;
  const again = await session.generate({
    stage: 'revise',
    parent,
    messages: [{ role: 'system', content: SECOND_TRY }, ...messages],
    template: SECOND_TRY,
    stopOnLoop: true,
  });
  const isAnswer = isComplete(again) && again.text.trim() !== '' && !isRefusal(again.text);
  return isAnswer && (await acceptIfNoWorse(session, { version: again, parent: again }, version))
    ? { kind: 'revised', reason: 'The model refused a harmless request, and was asked again.' }
    : {
        kind: 'kept',
        reason: 'The model was asked again and gave no answer, so its refusal stands.',
      };
}
