import type { Lesson, Material } from '../lesson.ts';
import { inBits, PICKED_REPLIES } from './facts.ts';

export function gateLesson({ replies: { sure, doubted, repaired } }: Material): Lesson {
  const [calm, fired, checked] = [sure, doubted, repaired].map(({ trace }) => trace.gate!);
  return {
    summary: 'How doubt decides which drafts get a second thought.',
    steps: [
      {
        title: 'Below the threshold',
        paragraphs: [
          'Thinking again costs time, so a gate decides which drafts are worth it. It scores a draft by its entropy, chiefly that of the numbers and names which carry the answer, and compares the score with a threshold.',
          `This draft scores ${inBits(calm.score)} against a threshold of ${inBits(calm.threshold)}. The gate stays shut, and nothing more is spent.`,
        ],
        task: 'Drag the handle to the left until even this draft would fire the gate.',
        exhibit: { reply: sure, showsGate: true },
      },
      {
        title: 'Above it',
        paragraphs: [
          `This draft scores ${inBits(fired.score)}, so the gate fires: the model reviews its draft and writes a revision.`,
          'The gate can say that a draft is shaky, but not what is true. Nothing here looks the answer up, so both versions are shown and the choice is yours.',
        ],
        task: 'Find the threshold at which this draft would slip through. Is the revision any more believable than the draft?',
        exhibit: { reply: doubted, showsGate: true },
      },
      {
        title: 'When doubt is not enough',
        paragraphs: [
          `This draft scores ${inBits(checked.score)}, within its threshold of ${inBits(checked.threshold)}, so doubt alone would have let it pass.`,
          `But code checks every draft too, and it found a fault: ${repaired.trace.findings[0].message} A failed check fires the gate, whatever the score.`,
        ],
        task: 'Drag the handle all the way to the right. Can you stop the gate from firing?',
        exhibit: { reply: repaired, showsGate: true },
      },
    ],
    question: 'Why not set the threshold to zero, and think again every time?',
    answer:
      'Every reply would take longer, though many needed no help. And a second thought is not always a better one: a model that is pressed to reconsider can spoil a right answer, as the last lesson shows. The threshold trades missed mistakes against wasted time and new mistakes.',
    live: { reply: doubted },
    suggestion: 'Open “Entropy chart” under the reply to move the real threshold.',
    provenance: PICKED_REPLIES,
  };
}
