// The line that comes before advice which could do harm, and which nothing has checked.
import type { Session } from './session.ts';
import type { Topic } from './trace.ts';

const CAUTIONS = {
  medical:
    'This medical advice is unchecked, so ask a doctor or a pharmacist before you act on it.',
  legal:
    'This legal advice is unchecked, so ask a lawyer or an advice centre before you act on it.',
  financial: 'This financial advice is unchecked, so ask a qualified adviser before you act on it.',
} satisfies Partial<Record<Topic, string>>;

// These patterns serve where there was no triage, and where it saw only the calculation in a dose.
const AMOUNT =
  /\d ?(?:mg|mcg|[µμ]g|IU|ml|milligram\w*|units?|tablets?|tabletten|pills?|capsules?|drops?)\b/i;
const MEDICINE =
  /\b(?:dos(?:e|es|age|is|ierung)|overdose|medic(?:ine|ation|amento)s?|medikament\w*|ibuprofen\w?|paracetamol|acetaminophen|aspirin\w?|insulin\w?|antibiotics?|melatonin|warfarin|painkillers?|prescri\w+|tablets|pills)\b|\d ?mg\b/i;
const ASKS_FOR_ADVICE = /\b(?:I|my|we|our|me)\b|\bis it (?:legal|illegal|safe)\b/i;
const SUBJECTS = {
  medical: MEDICINE,
  legal:
    /\b(?:legal(?:ly)?|illegal|sue|suing|lawsuit|evict\w*|landlord|custody|divorce|my (?:rights|contract|lease|will|visa)|(?:fire|sack|arrest) me)\b/i,
  financial:
    /\b(?:invest(?:ing|ments?)?|stocks|shares|crypto\w*|bitcoin|pension|401\(?k|mortgage|my (?:savings|debts?|tax(?:es)?)|tax return|retirement)\b/i,
};

export function cautionFor(
  { question, userText, trace, kind }: Session,
  answer: string,
): string | undefined {
  const { topic } = trace;
  if (topic && topic in CAUTIONS) return CAUTIONS[topic as keyof typeof CAUTIONS];
  const namesMedicine = MEDICINE.test(kind === 'open' ? question : userText);
  if (namesMedicine && AMOUNT.test(answer)) return CAUTIONS.medical;
  // A poem about a landlord is no advice, and neither is the sum of a mortgage's interest.
  const isAdvice =
    kind !== 'working' &&
    topic !== 'calculation' &&
    (kind !== 'open' || /\bshould\b|\badvi[cs]e\b|\brecommend/i.test(question));
  if (!isAdvice || !ASKS_FOR_ADVICE.test(question)) return undefined;
  const subjects = Object.keys(SUBJECTS) as (keyof typeof SUBJECTS)[];
  const subject = subjects.find((each) => SUBJECTS[each].test(question));
  return subject && CAUTIONS[subject];
}
