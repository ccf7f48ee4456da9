import type { Script } from './scripted-model.ts';

/** A model of a size that gets triage and a judge. */
export const CAPABLE = { parameters: 2e9 };

/** The scripted model writes one character for each token, so a word comes as an alternative to it. */
const word = (text: string): Script => ({ text: '·', rivals: { '·': { [text]: 0.9 } } });

/** A script in which `judge` answers the claim checks, triage says "fact", and `replies` gives the rest. */
export function judgedBy(
  judge: (claim: string, text: string) => string,
  replies: Script[] | ((prompt: string) => Script),
) {
  let count = 0;
  return (prompt: string): Script => {
    if (prompt.includes('Name its kind')) return word('fact');
    if (!prompt.includes('follows from the text'))
      return Array.isArray(replies) ? replies[count++] : replies(prompt);
    const [, text, claim] = /.*\[user\]Text: (.*)\nClaim: (.*)\[assistant\]/s.exec(prompt)!;
    return word(judge(claim, text));
  };
}
