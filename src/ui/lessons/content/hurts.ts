import { NO_TRIGGER } from '../../../lab/probes/triggers.ts';
import { after } from '../../probes/hand/run.ts';
import type { Lesson, Material } from '../lesson.ts';
import { opening, pickedRuns } from './facts.ts';

export function hurtsLesson(material: Material): Lesson {
  const { runs, clean, wrong } = material;
  const { spoiled, wait } = runs;
  const second = after(spoiled, 'Wait,');
  return {
    summary: 'The same word that rescues a wrong chain can spoil a right one.',
    steps: [
      {
        title: 'A right answer, spoiled',
        paragraphs: [
          `Nothing is wrong with this chain. Left to go on, the model answers ${after(spoiled, NO_TRIGGER).extracted}, which is right.`,
          `But “Wait,” suggests that something needs doing, so the model finds something to do: ${opening(second)} It ends on ${second.extracted}.`,
        ],
        task: 'Find where the second continuation goes astray. Does the tint show any doubt there?',
        exhibit: { run: spoiled },
      },
      {
        title: 'Count both sides',
        paragraphs: [
          'Here is the same word rescuing a wrong chain. Whoever says “Wait,” seldom knows which kind of chain they have, so a fair test tries both.',
          `In our search, “Wait,” led ${wrong.rightAfterWait} of ${wrong.tried} wrong chains to the right answer. It led ${clean.spoiled} of ${clean.right} right answers to a wrong one. These counts are small, and a continuation that ran past ${spoiled.setup.maxTokens} tokens counts as neither.`,
        ],
        task: 'Suppose that half of 100 chains are right. At these rates, would saying “Wait,” to all of them gain or lose?',
        exhibit: { run: wait },
      },
    ],
    question: 'As a model gets better, does saying “Wait,” to every answer get safer?',
    answer:
      'Not by itself. The more of its answers are right, the more there are to spoil and the fewer to rescue, so it must also get better at standing its ground. That is why this app reflects only when a check fails or doubt is high, and keeps the draft unless there is evidence against it.',
    live: { run: spoiled },
    suggestion:
      'Look for a trigger that leaves a right chain alone, and still rescues a wrong one.',
    provenance: pickedRuns(material),
  };
}
