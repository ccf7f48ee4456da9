import { triggerLabel } from '../../../lab/probes/triggers.ts';
import type { Lesson, Material } from '../lesson.ts';
import { opening, pickedRuns, rightAnswer } from './facts.ts';

export function explicitLesson(material: Material): Lesson {
  const { explicit, implicit, talk } = material.runs;
  const [owned, silent, empty] = [explicit, implicit, talk].map((run) => run.continuations![0]);
  return {
    summary: 'Saying “that was wrong” and putting it right are separate things.',
    steps: [
      {
        title: 'It says so, and mends it',
        paragraphs: [
          'Reflection is explicit when the model’s own words admit a mistake or go back over the work. The trigger does not count, since we wrote that.',
          `After ${triggerLabel(explicit.setup.triggers[0])}, the model goes on: ${opening(owned)} It ends on ${owned.extracted}, which is right. A model this small seldom does both, so we began the sentence for it.`,
        ],
        task: 'Read the small print under the label, to see which words the classifier went by.',
        exhibit: { run: explicit },
      },
      {
        title: 'It mends it without a word',
        paragraphs: [
          `This chain arrives at ${implicit.chain.answer}. The model never says that anything is amiss. It just goes on: ${opening(silent)} It ends on ${silent.extracted}, which is right.`,
          'A right answer after a wrong chain, with no remark on it, is called implicit reflection.',
        ],
        task: 'Do you agree with the label? If not, overrule it. You can take your label back.',
        exhibit: { run: implicit },
      },
      {
        title: 'It says so, and mends nothing',
        paragraphs: [
          `Here the model objects: ${opening(empty)} That is explicit reflection. Yet it ends on ${empty.extracted}, and the answer is ${rightAnswer(talk)}.`,
          'So a probe counts them apart: how often a model reflects explicitly, how often it does and is right, and how often it is right without doing so.',
        ],
        task: 'Select the numbers in the continuation. How sure was the model of its correction?',
        exhibit: { run: talk },
      },
    ],
    question: 'A model writes “Sorry, let me correct that.” Should you trust what follows more?',
    answer:
      'Not for those words alone. A model can learn how a correction sounds long before it can make one, and it can mend a chain in silence. Only checking the answer tells you which you have.',
    live: { run: explicit },
    suggestion: 'Add other triggers, and see which ones draw out a correction in so many words.',
    provenance: pickedRuns(material),
  };
}
