import { creditOf, type ArmResult, type Experiment, type ItemResult } from '../../experiment.ts';
import { itemCount, percent } from '../../labels.ts';
import { attemptsOf, type Summary } from '../../summary.ts';
import type { Item } from '../../../tasks/task.ts';
import { markup, type Markup } from '../markup.ts';

const PREVIEW = /^[^]{0,90}/u;

interface Answer {
  label: string;
  outcome: ArmResult;
  /** Whether it only repeats the draft that is shown above it. */
  isDraftAgain: boolean;
}

/** Every finished item with each arm's answer, folded away. */
export function itemsSection(
  experiment: Experiment,
  results: ItemResult[],
  { arms }: Summary,
): Markup {
  const answers = new Map<Item, Answer[]>();
  for (const arm of arms) {
    for (const { item, result, outcome } of attemptsOf(experiment, results, arm)) {
      const isDraftAgain = arm.armIndex > 0 && outcome.answer === result.arms[0].answer;
      if (!answers.has(item)) answers.set(item, []);
      answers.get(item)!.push({ label: arm.label, outcome, isDraftAgain });
    }
  }
  return markup`<section class="items"><h2>Items</h2>
<details><summary>${itemCount(answers.size)}, with each arm's answer</summary>
${[...answers].map(([item, given]) => foldedItem(item, given))}</details></section>`;
}

function foldedItem({ id, input, target }: Item, answers: Answer[]): Markup {
  const [preview] = PREVIEW.exec(input)!;
  const rows = answers.map(({ label, outcome, isDraftAgain }) => {
    const note = outcome.fault ?? outcome.score.note;
    const text = isDraftAgain
      ? markup`<span class="soft">The draft stands.</span>`
      : outcome.answer;
    return markup`<dt>${label}</dt><dd>${grade(outcome)} ${text}${note && markup`\n<span class="soft">${note}</span>`}</dd>`;
  });
  return markup`<details><summary>${answers.map(({ outcome }) => markup`${grade(outcome)} `)}${preview}${preview !== input && '…'}</summary>
<dl><dt>Item ${id}</dt><dd>${input}</dd><dt>Expected</dt><dd>${[target].flat().join('\n')}</dd>${rows}</dl></details>\n`;
}

function grade({ score }: ArmResult): Markup {
  if (score.correct === null) return markup`<b>${percent(creditOf(score))}</b>`;
  const [word, sign] = score.correct ? ['right', '✓'] : ['wrong', '✗'];
  return markup`<b class="${word}" role="img" aria-label="${word}">${sign}</b>`;
}
