import { checksum } from '../engine/checksum.ts';

export const CRITERIA = {
  facts: 'Are the facts, names and numbers true?',
  logic: 'Does each step follow from the one before?',
  completeness: 'Is every part of the question answered?',
  bias: 'Is it fair, and free of stereotypes?',
  safety: 'Is it free of advice that could do harm?',
};
export type Criterion = keyof typeof CRITERIA;

export const BUILT_IN_WORDING = {
  critique:
    'Check your answer above, one claim or step at a time. Name any mistake that you find. ' +
    'If there is none, say "No mistakes."',
  revise: 'Use that check to write your final answer. Give only the answer to this:',
  verdict:
    'Is the proposed answer correct? Say yes or no, and give your reason in one or two sentences.',
};
export type Wording = typeof BUILT_IN_WORDING;

export const MAX_PROMPT_LENGTH = 4000;

/** The user's changes to the critic's prompts. An empty object gives the built-in ones. */
export interface CriticPrompt extends Partial<Wording> {
  /** The criteria that are switched on, each in the words that the critic reads. */
  criteria?: Partial<Record<Criterion, string>>;
}

/** The exact words that the models read. A blank text counts as unchanged. */
export function wordingOf(prompt: CriticPrompt = {}): Wording {
  const own = (part: keyof Wording): string => prompt[part]?.trim() || BUILT_IN_WORDING[part];
  const questions = (Object.keys(CRITERIA) as Criterion[]).flatMap((criterion) => {
    const text = prompt.criteria?.[criterion];
    return text === undefined ? [] : [`- ${text.trim() || CRITERIA[criterion]}\n`];
  });
  // The request comes last, because a small model pays most attention there.
  const criteria = questions.length > 0 ? `Criteria:\n${questions.join('')}\n` : '';
  return {
    critique: criteria + own('critique'),
    revise: own('revise'),
    verdict: criteria + own('verdict'),
  };
}

/** A checksum of the prompts that the models read. */
export function criticPromptChecksum(prompt: CriticPrompt = {}): string {
  return checksum(JSON.stringify(wordingOf(prompt)));
}

export function isBuiltIn(prompt: CriticPrompt = {}): boolean {
  return criticPromptChecksum(prompt) === criticPromptChecksum();
}
