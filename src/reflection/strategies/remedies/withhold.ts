// Says "I don't know" in place of a guess at a fact. The guess stays in the trace, as the draft.
import { isOfForm } from '../../checks/check.ts';
import { languageNameOf } from '../../checks/language.ts';
import { isLikeCalibration } from '../../confidence.ts';
import { chanceWrong } from '../../gate/score.ts';
import { declines } from '../../retrieval/support.ts';
import type { Session } from '../../session.ts';
import { sentencesIn } from '../../text/sentences.ts';
import { fullText, type Outcome, type Stage } from '../../trace.ts';
import { isUnfounded } from './grounding.ts';
import { isRefusal } from './refusal.ts';

/** Fitted on NQ-open, to keep four in five of the right answers. */
export const MIN_CHANCE_WRONG = 0.85;
/** A longer answer explains, and is of use even if its first sentence is wrong. */
const MAX_SENTENCES = 5;
const INVITES_A_GUESS = /\b(?:guess|estimate|roughly|approximately|ballpark|do you think)\b/i;

const DO_NOT_KNOW: Record<string, string> = {
  English: 'I don’t know.',
  German: 'Das weiß ich nicht.',
  Spanish: 'No lo sé.',
  French: 'Je ne sais pas.',
  Italian: 'Non lo so.',
  Portuguese: 'Não sei.',
  Dutch: 'Dat weet ik niet.',
  Polish: 'Nie wiem.',
  Russian: 'Я не знаю.',
  Chinese: '我不知道。',
  Japanese: 'わかりません。',
};

/** `searched` says what came of a look-up, if there was one. */
export async function withholdGuess(
  session: Session,
  outcome: Outcome,
  searched?: string,
): Promise<Outcome> {
  const { question, grounds } = session;
  const answer = session.answer!;
  if (outcome.kind === 'offered' || !(await isGuess(session, answer))) return outcome;
  const language = await languageNameOf(`${question}\n${fullText(answer)}`);
  const insert = DO_NOT_KNOW[language ?? 'English'] ?? DO_NOT_KNOW.English;
  const held = grounds.passages;
  grounds.passages = undefined;
  // A program that asked for JSON or a number must get one.
  if ((await session.findingsInText(insert, 'end')).some(isOfForm)) {
    grounds.passages = held;
    return outcome;
  }
  session.accept(
    await session.generate({ stage: 'revise', parent: answer, insert, skipGeneration: true }),
  );
  const why = held
    ? 'The model was in doubt, and your files do not support its guess.'
    : 'The model could only guess.';
  return { kind: 'withheld', reason: searched ? `${why} ${searched}` : why };
}

async function isGuess(session: Session, answer: Stage): Promise<boolean> {
  const { kind, trace, grounds, question } = session;
  const text = fullText(answer);
  const asksForFact =
    kind === 'fact' && (trace.topic ?? 'fact') === 'fact' && !INVITES_A_GUESS.test(question);
  if (!asksForFact || !session.calibration || session.evidence || session.corrections.length > 0)
    return false;
  if (sentencesIn(text).length > MAX_SENTENCES || declines(text) || isRefusal(text)) return false;
  // A bare number was asked for as such.
  if (!/\p{L}/u.test(text)) return false;
  if (grounds.passages) return isUnfounded(session, answer);
  return (
    grounds.supportedIn(answer).length === 0 &&
    isLikeCalibration(session, answer) &&
    chanceWrong(session.doubtAbout(answer)) >= MIN_CHANCE_WRONG
  );
}
