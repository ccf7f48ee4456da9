export interface Reflecting {
  question: string;
  chain: string;
  /** What the model wrote, without the trigger. */
  continuation: string;
}

// About 500 tokens. Past this, a text that has not yet reflected is rambling.
const MOST_CHARACTERS = 2000;
// A shorter sentence may be in the chain by chance.
const LEAST_COPIED = 20;

export const NEXT_PROBLEM =
  /(?:^|\s\s|\n)(?:(?:question|problem|example|exercise|q)(?: \d+| followed by answer)?:|answer (?:the|this) question|solve this problem|#{2,3} \d+\.\d|\[python\])|let(?:'s| us) (?:try|solve|do) (?:another (?:one|example|problem|question)|a (?:harder|similar|new) (?:one|example|problem|question))/i;
const STATED_ANSWER =
  /\banswer(?: is(?! not|n't| wrong| incorrect| that| supposed)|:)|####|\[\/answer\]/i;
// After an answer, a paragraph that opens in any other way is about something else.
const NEW_SUBJECT =
  /\n *\n(?!\s|(?:wait|but|however|actually|no|hm+|oh|oops|sorry|i|my|let me|that|this is|correction)\b)/i;
// As a textbook does after every answer, with no doubt about it.
const ROUTINE_CHECK = /\b(?:let's|we can) check (?:the|our) answer\b/gi;
const SENTENCE_END = /(?<=[.!?]) +|\n/;

/**
 * What a continuation itself says about this problem, a sentence a line. It leaves out an invented
 * next problem, a sentence said before, and one that is copied from the question or the chain.
 */
export function ownWords({ question, chain, continuation }: Reflecting): string {
  const source = plain(`${question}\n${chain}`);
  const text = before(plain(continuation.trimStart().slice(0, MOST_CHARACTERS)), NEXT_PROBLEM);
  const working = before(text, STATED_ANSWER);
  const closing = before(text.slice(working.length), NEW_SUBJECT).replace(ROUTINE_CHECK, '');
  const sentences = (working + closing).split(SENTENCE_END).map((sentence) => sentence.trim());
  return [...new Set(sentences)]
    .filter((each) => each && (each.length < LEAST_COPIED || !source.includes(each)))
    .join('\n');
}

function plain(text: string): string {
  return text.replaceAll('’', "'").replaceAll('\r', '');
}

function before(text: string, pattern: RegExp): string {
  return text.slice(0, pattern.exec(text)?.index);
}
