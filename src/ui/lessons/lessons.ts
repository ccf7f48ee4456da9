// The text of the lessons. Their numbers and quotations come from the recordings, so they stay true
// when those are made again.
import type { Token } from '../../engine/model.ts';
import { continuationAfter, type PlaygroundRun } from '../../lab/probes/playground/run.ts';
import type { Continuation } from '../../lab/probes/probe.ts';
import { peakToken } from '../../lab/probes/surprise.ts';
import { NO_TRIGGER, triggerLabel } from '../../lab/probes/triggers.ts';
import { rolesOf, type TokenRole } from '../../reflection/gate/roles.ts';
import { splitSentences } from '../../reflection/text/sentences.ts';
import { formatChance } from '../components/trace/doubt.ts';
import { quoted } from '../probes/chain/describe.ts';
import { loadProbeRecordings, loadRecordings } from '../recorded/load.ts';
import type { ProbeRecordings, Recording } from '../recorded/recordings.ts';
import type { LessonId } from './titles.ts';

/** The recordings from which lessons take their numbers and quotations. */
interface Material extends ProbeRecordings {
  replies: Record<'repaired' | 'doubted' | 'sure', Recording>;
}

type Exhibit = { reply: Recording; showsGate?: boolean } | { run: PlaygroundRun };

export interface Step {
  title: string;
  paragraphs: string[];
  /** What the reader is asked to do in the exhibit. */
  task: string;
  exhibit: Exhibit;
}

export interface Lesson {
  summary: string;
  steps: Step[];
  question: string;
  answer: string;
  /** What "Try it yourself" opens on the live screen, and what to do there. */
  live: Exhibit;
  suggestion: string;
  /** How the lesson's examples were picked. */
  provenance: string;
}

export async function loadMaterial(): Promise<Material> {
  const [[repaired, doubted, sure], probes] = await Promise.all([
    loadRecordings(),
    loadProbeRecordings(),
  ]);
  return { ...probes, replies: { repaired, doubted, sure } };
}

const PICKED_REPLIES =
  'These questions were picked because each shows one thing plainly. Most replies are less clear-cut.';

function pickedRuns({ wrong }: Material): string {
  return `A script picked these examples: each is the first in a search of easy word problems to show its point. Recovery is rare in a model this small. Of ${wrong.tried} wrong chains, ${wrong.rightAfterWait} ended right after “Wait,”.`;
}

function inBits(bits: number): string {
  return `${bits.toFixed(1)} bits`;
}

export function chainTokens({ trace }: PlaygroundRun): Token[] {
  return trace.stages[0].lead;
}

function markedText({ chain: { text, mistake } }: PlaygroundRun): string {
  return `“${text.slice(mistake!.start, mistake!.end)}”`;
}

function rightAnswer({ setup }: PlaygroundRun): string {
  return setup.question.target[0];
}

/** The first sentence of what the model wrote, with its full stop. */
function firstSentence({ text }: Continuation): string {
  const [sentence = ''] = splitSentences(text.replace(/^[\s.,]+/, ''));
  return `“${sentence}”`;
}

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

function entropyLesson(material: Material): Lesson {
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

function gateLesson({ replies: { sure, doubted, repaired } }: Material): Lesson {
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
          `This draft scores ${inBits(fired.score)}, so the gate fires. A stronger model would now be asked, if there were one. This model’s review of itself was measured not to help, so it is left out.`,
          'The gate can say that a draft is shaky, but not what is true. Nothing here looks the answer up, so the reply is labelled a guess and the doubtful number is marked.',
        ],
        task: 'Find the threshold at which this draft would slip through. Would it be any more believable then?',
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

function surpriseLesson(material: Material): Lesson {
  const { noticed, missed } = material.runs;
  const peak = peakToken(chainTokens(noticed), noticed.chain);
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
          `So something in the model registered the mistake. But left to go on, it answers ${continuationAfter(noticed, NO_TRIGGER).extracted}, as the chain does. The right answer is ${rightAnswer(noticed)}.`,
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

function waitLesson(material: Material): Lesson {
  const { runs, wrong } = material;
  const { wait, stuck } = runs;
  const rethought = continuationAfter(wait, 'Wait,');
  return {
    summary: 'One word can make a model go back over a wrong chain. Sometimes.',
    steps: [
      {
        title: 'One word',
        paragraphs: [
          `This chain goes wrong at ${markedText(wait)}. Left to go on, the model accepts it and answers ${continuationAfter(wait, NO_TRIGGER).extracted}.`,
          `Now we put a word into its mouth, a trigger: “Wait,”. We do not say what is wrong, or that anything is. It goes on: ${firstSentence(rethought)} This time it ends on ${rethought.extracted}, which is right.`,
        ],
        task: 'Select the bold “Wait” to see how likely the model was to say it unprompted. Then see whether the longer trigger does better.',
        exhibit: { run: wait },
      },
      {
        title: 'The usual case',
        paragraphs: [
          `Here the answer is ${rightAnswer(stuck)}, and no trigger finds it. “Wait,” leads to ${continuationAfter(stuck, 'Wait,').extracted}.`,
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

function explicitLesson(material: Material): Lesson {
  const { explicit, implicit, talk } = material.runs;
  const [owned, silent, empty] = [explicit, implicit, talk].map((run) => run.continuations![0]);
  return {
    summary: 'Saying “that was wrong” and putting it right are separate things.',
    steps: [
      {
        title: 'It says so, and mends it',
        paragraphs: [
          'Reflection is explicit when the model’s own words admit a mistake or go back over the work. The trigger does not count, since we wrote that.',
          `After ${triggerLabel(explicit.setup.triggers[0])}, the model goes on: ${firstSentence(owned)} It ends on ${owned.extracted}, which is right. A model this small seldom does both, so we began the sentence for it.`,
        ],
        task: 'Read the small print under the label, to see which words the classifier went by.',
        exhibit: { run: explicit },
      },
      {
        title: 'It mends it without a word',
        paragraphs: [
          `This chain arrives at ${implicit.chain.answer}. The model never says that anything is amiss. It just goes on: ${firstSentence(silent)} It ends on ${silent.extracted}, which is right.`,
          'A right answer after a wrong chain, with no remark on it, is called implicit reflection.',
        ],
        task: 'Do you agree with the label? If not, overrule it. You can take your label back.',
        exhibit: { run: implicit },
      },
      {
        title: 'It says so, and mends nothing',
        paragraphs: [
          `Here the model objects: ${firstSentence(empty)} That is explicit reflection. Yet it ends on ${empty.extracted}, and the answer is ${rightAnswer(talk)}.`,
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

function hurtsLesson(material: Material): Lesson {
  const { runs, clean, wrong } = material;
  const { spoiled, wait } = runs;
  const second = continuationAfter(spoiled, 'Wait,');
  return {
    summary: 'The same word that rescues a wrong chain can spoil a right one.',
    steps: [
      {
        title: 'A right answer, spoiled',
        paragraphs: [
          `Nothing is wrong with this chain. Left to go on, the model answers ${continuationAfter(spoiled, NO_TRIGGER).extracted}, which is right.`,
          `But “Wait,” suggests that something needs doing, so the model finds something to do: ${firstSentence(second)} It ends on ${second.extracted}.`,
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

export const LESSONS: Record<LessonId, (material: Material) => Lesson> = {
  entropy: entropyLesson,
  gate: gateLesson,
  surprise: surpriseLesson,
  wait: waitLesson,
  explicit: explicitLesson,
  hurts: hurtsLesson,
};
