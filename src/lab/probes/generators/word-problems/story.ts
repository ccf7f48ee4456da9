import type { Random } from '../../../../engine/random.ts';
import { cast } from '../../../tasks/word-problems.ts';
import { corruptProgram, work, type Step, type Working } from '../../corrupt/program.ts';
import { placeOf } from '../../problem.ts';
import type { Maker } from '../seeded.ts';

export const [FIRST, SECOND, THIRD, FOURTH] = [0, 1, 2, 3].map((resultOf) => ({ resultOf }));

type Props = ReturnType<typeof cast> & Pick<Random, 'int' | 'pick'>;

/** A question and the steps that solve it. Its numbers may be careless: unfair draws are thrown back. */
export type Story = (props: Props) => [question: string, ...steps: Step[]];

const PAPER_CORRUPTIONS = 7;

export function makersOf(stories: Record<string, Story>): Record<string, Maker> {
  return Object.fromEntries(Object.entries(stories).map(([name, story]) => [name, makerOf(story)]));
}

function makerOf(story: Story): Maker {
  return (random) => {
    const [input, ...steps] = story({ ...cast(random), ...random });
    const clean = work(steps);
    const gold = clean.results.at(-1)!;
    // The paper's rule scores the last number, so copying one from the prompt must never be right.
    const hidesGold = (text: string): boolean => !numbersIn(text).includes(gold);
    if (!hidesGold(input) || !countsThings(clean)) return null;
    const wrongChains = corruptProgram(
      steps,
      (working) => countsThings(working) && hidesGold(working.text),
      random,
    );
    const atEnds = wrongChains.filter(({ mistake }) => placeOf(mistake!) !== 'middle');
    if (atEnds.length < PAPER_CORRUPTIONS) return null;
    return { input, target: [`${gold}`], clean: clean.text, wrongChains };
  };
}

/** The sentences have plural nouns, so each result is a whole number from two up. */
function countsThings({ text, results }: Working): boolean {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 2;
  // What lies below one is a share, such as 0.25.
  return results.every(isCount) && numbersIn(text).every((value) => value < 1 || isCount(value));
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+(?:\.\d+)?/g) ?? []).map(Number);
}
