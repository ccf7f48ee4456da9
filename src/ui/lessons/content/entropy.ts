import { rolesOf, type TokenRole } from '../../../reflection/gate/roles.ts';
import type { Token } from '../../../engine/model.ts';
import { quoted } from '../../probes/chain/notice.ts';
import type { Recording } from '../../recorded/index.ts';
import { formatChance } from '../../components/trace/doubt.ts';
import type { Lesson, Material } from '../lesson.ts';
import { inBits, PICKED_REPLIES } from './facts.ts';

function draftTokens({ trace, question }: Recording, role: TokenRole): Token[] {
  const [{ tokens }] = trace.stages;
  const roles = rolesOf(tokens, question);
  return tokens.filter((_, at) => roles[at] === role);
}

/** The tokens that the lesson points to. */
export function entropyExamples({
  replies,
}: Material): Record<'name' | 'guess' | 'wording' | 'digit', Token> {
  const digits = draftTokens(replies.repaired, 'number');
  return {
    name: draftTokens(replies.sure, 'name').at(-1)!,
    guess: draftTokens(replies.doubted, 'number')[0],
    wording: draftTokens(replies.repaired, 'wording')[0],
    digit: digits.reduce((a, b) => (b.entropyBits > a.entropyBits ? b : a)),
  };
}

export function entropyLesson(material: Material): Lesson {
  const { sure, doubted, repaired } = material.replies;
  const { name, guess, wording, digit } = entropyExamples(material);
  const [fault] = repaired.trace.findings;
  const wrongSum = repaired.trace.stages[0].text.slice(fault.start, fault.end);
  return {
    summary: 'How to read a model’s doubt, one token at a time.',
    steps: [
      {
        title: 'A model that is sure',
        paragraphs: [
          'A model writes one token at a time: a word, a piece of a word or a digit. Before each, it gives every token that it knows a chance of coming next.',
          `Entropy measures how spread out those chances are. It is 0 bits when one token has them all, and 1 bit for the toss of a coin. Here ${quoted(name)} had a chance of ${formatChance(name.logprob)}, and the entropy was only ${inBits(name.entropyBits)}.`,
        ],
        task: `Select ${quoted(name)} to see what else the model might have written.`,
        exhibit: { reply: sure },
      },
      {
        title: 'A model that is guessing',
        paragraphs: [
          'This reply sounds just as confident, but the tint gives it away: the deeper it is, the higher the entropy.',
          `Each bit doubles the choices. At the draft’s first digit, ${quoted(guess)}, the entropy was ${inBits(guess.entropyBits)}: like picking blindly among ${Math.round(2 ** guess.entropyBits)} tokens.`,
        ],
        task: 'Select that digit, and compare its chance with those of its rivals. Then find the deepest tint.',
        exhibit: { reply: doubted },
      },
      {
        title: 'Not all doubt matters',
        paragraphs: [
          `This draft’s first word, ${quoted(wording)}, has ${inBits(wording.entropyBits)} of entropy, because a reply can begin in many good ways. That is doubt about wording, so its tint is faint.`,
          `Doubt about a number is another matter. The draft’s shakiest digit has ${inBits(digit.entropyBits)}, and it lies in ${wrongSum}, which should be ${fault.replacement}.`,
        ],
        task: `Switch to the draft. Select the digits of ${wrongSum}, and then some that were copied from the question.`,
        exhibit: { reply: repaired },
      },
    ],
    question: 'If the entropy of an answer is low, must the answer be right?',
    answer:
      'No. Entropy says how sure the model is, and a model can be sure of something false. Once it has written a wrong number, it will often repeat it with almost no doubt at all. High entropy is a reason to check; low entropy is no proof.',
    live: { reply: doubted },
    suggestion: 'Then ask about something that you know well, and see where the doubt falls.',
    provenance: PICKED_REPLIES,
  };
}
