import { NO_TRIGGER } from '../../../lab/probes/triggers.ts';
import { after } from '../../probes/hand/run.ts';
import type { Lesson, Material } from '../lesson.ts';
import { markedText, opening, pickedRuns, rightAnswer } from './facts.ts';

export function waitLesson(material: Material): Lesson {
  const { runs, wrong } = material;
  const { wait, stuck } = runs;
  const rethought = after(wait, 'Wait,');
  return {
    summary: 'One word can make a model go back over a wrong chain. Sometimes.',
    steps: [
      {
        title: 'One word',
        paragraphs: [
          `This chain goes wrong at ${markedText(wait)}. Left to go on, the model accepts it and answers ${after(wait, NO_TRIGGER).extracted}.`,
          `Now we put a word into its mouth, a trigger: “Wait,”. We do not say what is wrong, or that anything is. It goes on: ${opening(rethought)} This time it ends on ${rethought.extracted}, which is right.`,
        ],
        task: 'Select the bold “Wait” to see how likely the model was to say it unprompted. Then see whether the longer trigger does better.',
        exhibit: { run: wait },
      },
      {
        title: 'The usual case',
        paragraphs: [
          `Here the answer is ${rightAnswer(stuck)}, and no trigger finds it. “Wait,” leads to ${after(stuck, 'Wait,').extracted}.`,
          `This is what mostly happens. Of ${wrong.tried} wrong chains, ${wrong.rightAfterWait} ended right after “Wait,”, and ${wrong.rightUnprompted} with no trigger at all. After “Wait,”, ${wrong.cutOffAfterWait} were still unfinished at our limit of ${stuck.setup.maxTokens} tokens. So few problems cannot tell us whether the word helps.`,
        ],
        task: 'Read each continuation. Does any of them go back to the step in the red frame?',
        exhibit: { run: stuck },
      },
    ],
    question: 'The word “Wait,” holds no arithmetic. How can it change an answer?',
    answer:
      'In the text that a model learnt from, “Wait,” is often followed by someone going over their work. The word makes such a passage likely, and the passage gives the model another go at the problem. It can only draw out what the model is already able to do.',
    live: { run: wait },
    suggestion: 'Add a trigger of your own, and see whether it does better.',
    provenance: pickedRuns(material),
  };
}
