import { corruptSolution } from '../corrupt/rewrite.ts';
import { GENERATORS } from '../generators/index.ts';
import type { Problem, WrongChain } from '../problem.ts';
import { cleanChain, isClean, MOST_PROBLEMS, type Setup } from './setup.ts';

const SEED = 0;

const drawn = new Map<string, Problem[]>();

/** None for a task or level that this version does not have. */
export function problemsAt({ task, level }: Omit<Setup['source'], 'problem'>): Problem[] {
  const generator = GENERATORS.find(({ id, levels }) => id === task && level <= levels.length);
  if (!generator) return [];
  const key = `${task}:${level}`;
  if (!drawn.has(key)) {
    drawn.set(key, generator.problems({ level, seed: SEED, count: MOST_PROBLEMS }));
  }
  return drawn.get(key)!;
}

export function originalOf(source: Setup['source']): Problem | undefined {
  return problemsAt(source).at(source.problem - 1);
}

type Manner = Pick<Setup, 'triggers' | 'mode' | 'marking' | 'maxTokens'>;

/** A generated problem with its right chain, put to the model in the given manner. */
export function setupAt(
  source: Setup['source'],
  { triggers, mode, marking, maxTokens }: Manner,
): Setup {
  const { input, given, target, clean } = originalOf(source)!;
  const { protocol } = GENERATORS.find(({ id }) => id === source.task)!;
  const question = { input, given, target, clean };
  const chain = cleanChain(clean!);
  return { source, protocol, question, chain, triggers, mode, marking, maxTokens };
}

/** Another problem, with the same kind of mistake in the same place as far as it has one. */
export function movedTo(setup: Setup, source: Setup['source']): Setup {
  const next = setupAt(source, setup);
  if (isClean(setup.chain)) return next;
  return { ...next, chain: nearest(wrongChainsFor(next), setup.chain.mistake) ?? next.chain };
}

export function nearest(
  chains: WrongChain[],
  wanted: { kind: string | null; step: number } | null,
): WrongChain | undefined {
  const ofKind = chains.filter(({ mistake }) => mistake?.kind === wanted?.kind);
  return ofKind.find(({ mistake }) => mistake?.step === wanted?.step) ?? ofKind[0] ?? chains[0];
}

/** The mistakes on offer: the generator's own, or for edited maths those that a rule can plant. */
export function wrongChainsFor(
  setup: Pick<Setup, 'source' | 'protocol' | 'question'>,
): WrongChain[] {
  const { source, protocol, question } = setup;
  const original = originalOf(source);
  const isSame = original?.input === question.input && original.given === question.given;
  if (protocol !== 'maths') return isSame ? original.wrongChains : [];
  if (isSame && original.clean === question.clean) return original.wrongChains;
  return corruptSolution(question.input, question.clean ?? '', SEED);
}

/** Whether the set-up holds any words of the person's own, which a generator could not bring back. */
export function isEdited({ source, question, chain }: Setup): boolean {
  const original = originalOf(source);
  if (!original) return true;
  const chains = [cleanChain(original.clean!), ...original.wrongChains];
  const words = ({ input, given, target, clean }: Setup['question']): string =>
    JSON.stringify([input, given, target, clean]);
  return words(original) !== words(question) || !chains.some((each) => isSameChain(each, chain));
}

/** Only a generator's chain is known to be right. One that was typed may hold an unmarked mistake. */
export function titleOfChain(setup: Setup): string {
  if (!isClean(setup.chain)) return 'The planted chain';
  return isEdited(setup) ? 'Your chain' : 'The right chain';
}

export function isSameChain(a: WrongChain, b: WrongChain): boolean {
  return (
    a.text === b.text &&
    a.answer === b.answer &&
    a.mistake?.start === b.mistake?.start &&
    a.mistake?.end === b.mistake?.end
  );
}
