// Says "I don't know" in place of a guess at a fact. The guess stays in the trace, as the draft.
import { isOfForm } from '../../checks/check.ts';
import { languageNameOf } from '../../checks/language.ts';
import { withCopiedDoubt } from '../../gate/copied-doubt.ts';
import { doubtfulClaimsIn, openingOf } from '../../gate/roles.ts';
import { chanceWrong } from '../../gate/score.ts';
import { declines } from '../../retrieval/support.ts';
import type { Session } from '../../session.ts';
import { hasFence } from '../../text/markup.ts';
import { splitSentences } from '../../text/sentences.ts';
import { fullText, type Outcome, type Stage, type Topic } from '../../trace.ts';
import { isUnfounded } from './grounding.ts';
import { asksForFacts, WANTS_EXPLANATION } from './look-up.ts';
import { isRefusal } from './refusal.ts';

/**
 * The first was fitted on NQ-open, to halve the wrong answers and keep four in five of the right ones.
 * The second is where the label "a guess" begins.
 */
const MIN_CHANCE_WRONG = { unsearched: 0.82, searched: 0.6 };
/** A longer answer explains, and is of use even if its first sentence is wrong, unless one fact was asked for. */
const MAX_SENTENCES = 3;
const ASKS_FOR_ONE_FACT =
  /\b(?:when|where|which|whom?(?! (?:is|was|are|were) (?!the\b))|how (?:many|much|old|long|far|tall|big)|what (?:year|date|decade|percent\w*|\w+ the name))\b/iu;
const ADVICE: Topic[] = ['medical', 'legal', 'financial'];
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
  if (outcome.kind === 'offered' || !isGuess(session, answer, searched !== undefined))
    return outcome;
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

function isGuess(session: Session, answer: Stage, isSearched: boolean): boolean {
  const { trace, grounds, question, calibration } = session;
  const text = fullText(answer);
  const isWanted = INVITES_A_GUESS.test(question) || ADVICE.includes(trace.topic!);
  // The gate's score means nothing without a calibration, or for the words of a critic.
  const isScored =
    calibration &&
    session.kind === 'fact' &&
    answer.model === session.generator.info &&
    !session.thought;
  if (!isScored || isWanted || !asksForFacts(session) || hasFence(text)) return false;
  if (session.evidence || session.corrections.length > 0 || grounds.supportedIn(answer).length > 0)
    return false;
  const [first = '', ...rest] = splitSentences(text, { cautious: true });
  // A bare number was asked for as such.
  if (!/\p{L}/u.test(text) || declines(first) || isRefusal(text)) return false;
  const wantsOneFact = ASKS_FOR_ONE_FACT.test(question) && !WANTS_EXPLANATION.test(question);
  if (rest.length >= MAX_SENTENCES && !wantsOneFact) return false;
  if (grounds.passages) return isUnfounded(session, answer);
  // Doubt about mere wording is no sign of a guess.
  const opening = openingOf(withCopiedDoubt(trace, answer), question);
  const hasDoubtfulFact = rest.length === 0 || doubtfulClaimsIn(opening, question).length > 0;
  return (
    hasDoubtfulFact &&
    chanceWrong(session.doubtAbout(answer)) >=
      MIN_CHANCE_WRONG[isSearched ? 'searched' : 'unsearched']
  );
}
