import { corruptSolution } from '../corrupt/rewrite.ts';
import { GENERATORS } from '../generators/index.ts';
import type { Problem, WrongChain } from '../problem.ts';
import { cleanChain, isClean, MAX_PROBLEMS, type Setup } from './setup.ts';

const SEED = 0;

const cache = new Map<string, Problem[]>();

/** Returns no problems for a task or level that this version does not have. */
export function problemsAt({ task, level }: Omit<Setup['source'], 'problem'>): Problem[] {
  const generator = GENERATORS.find(({ id, levels }) => id === task && level <= levels.length);
  if (!generator) return [];
  const key = `${task}:${level}`;
  if (!cache.has(key)) {
    cache.set(key, generator.problems({ level, seed: SEED, count: MAX_PROBLEMS }));
  }
  return cache.get(key)!;
}

export function originalOf(source: Setup['source']): Problem | undefined {
  return problemsAt(source).at(source.problem - 1);
}

type PromptSettings = Pick<Setup, 'triggers' | 'mode' | 'marking' | 'maxTokens'>;

/** Builds the set-up of a generated problem, with its right chain. */
export function setupAt(
  source: Setup['source'],
  { triggers, mode, marking, maxTokens }: PromptSettings,
): Setup {
  const { input, given, target, clean } = originalOf(source)!;
  const { protocol } = GENERATORS.find(({ id }) => id === source.task)!;
  const question = { input, given, target, clean };
  const chain = cleanChain(clean!);
  return { source, protocol, question, chain, triggers, mode, marking, maxTokens };
}

/** Switches to another problem, and keeps the kind and place of the mistake as far as it can. */
export function withProblem(setup: Setup, source: Setup['source']): Setup {
  const next = setupAt(source, setup);
  if (isClean(setup.chain)) return next;
  return { ...next, chain: nearestChain(wrongChainsFor(next), setup.chain.mistake) ?? next.chain };
}

export function nearestChain(
  chains: WrongChain[],
  wanted: { kind: string | null; step: number } | null,
): WrongChain | undefined {
  const ofKind = chains.filter(({ mistake }) => mistake?.kind === wanted?.kind);
  return ofKind.find(({ mistake }) => mistake?.step === wanted?.step) ?? ofKind[0] ?? chains[0];
}

/** Returns the generator's wrong chains, or for edited maths those that can be planted by rule. */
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

/** Whether the set-up holds text that the user wrote, which a generator could not restore. */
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
