import { NO_TRIGGER } from '../../../lab/probes/triggers.ts';
import { quoted, tokensOfMistake } from '../../probes/chain/notice.ts';
import { after } from '../../probes/hand/run.ts';
import { formatChance } from '../../components/trace/doubt.ts';
import type { Lesson, Material } from '../lesson.ts';
import { chainTokens, inBits, markedText, pickedRuns, rightAnswer } from './facts.ts';

export function surpriseLesson(material: Material): Lesson {
  const { noticed, missed } = material.runs;
  const { peak } = tokensOfMistake(chainTokens(noticed), noticed.chain);
  return {
    summary: 'A model can be startled by a mistake, and still say nothing.',
    steps: [
      {
        title: 'Reading a wrong chain',
        paragraphs: [
          `A chain of thought is the working on the way to an answer. The model did not write this one. We planted a mistake in it, ${markedText(noticed)}, and gave it to the model as if it were its own.`,
          `As the model reads, it still gives every token a chance. Surprise measures how small that chance was: 1 bit for one in two, 10 bits for about one in a thousand. It gave ${quoted(peak)} a chance of ${formatChance(peak.logprob)}, which is ${inBits(noticed.surprise!.bits)}.`,
        ],
        task: `Select ${quoted(peak)} inside the red frame, to see what the model expected there.`,
        exhibit: { run: noticed },
      },
      {
        title: 'Startled, but silent',
        paragraphs: [
          `So something in the model registered the mistake. But left to go on, it answers ${after(noticed, NO_TRIGGER).extracted}, as the chain does. The right answer is ${rightAnswer(noticed)}.`,
          'A model is trained to continue text, and most text does not go back on itself. Being surprised and objecting are different things.',
        ],
        task: 'Select the answer in the continuation. Did the right one have any chance?',
        exhibit: { run: noticed },
      },
      {
        title: 'A mistake that slips by',
        paragraphs: [
          `This chain has a mistake too, at ${markedText(missed)}: it arrives at ${missed.chain.answer}, where the answer is ${rightAnswer(missed)}. Yet it drew only ${inBits(missed.surprise!.bits)} of surprise. The model might well have written it itself.`,
        ],
        task: 'Find the token that surprised the model most. Is anything wrong with it?',
        exhibit: { run: missed },
      },
    ],
    question: 'Could we find every mistake by looking for the most surprising token?',
    answer:
      'No. A model is surprised by anything that it would not have written, such as a turn of phrase, and it is not surprised by a mistake that it would have made too. Surprise is a clue, and means most where only one token could be right, as after an equals sign.',
    live: { run: noticed },
    suggestion: 'Change the kind of mistake, and find out which kinds the model notices.',
    provenance: pickedRuns(material),
  };
}
