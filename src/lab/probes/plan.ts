import { badInput } from '../../engine/fault.ts';
import { createRandom, deriveSeed } from '../../engine/random.ts';
import { checkLevel, DEFAULT_TASK_ITEMS, THIS_VERSION } from '../runs/run.ts';
import { findGenerator } from './generators/index.ts';
import { PROBE_FORMAT, type Origin, type Probe } from './probe.ts';
import {
  placeOf,
  type ProbeItem,
  type Problem,
  type ProtocolId,
  type WrongChain,
} from './problem.ts';
import { PROTOCOLS } from './protocols.ts';
import { checkTriggers, normaliseTriggers } from './triggers.ts';

/** The problems that were read from files or a hub data set. */
export interface ProblemSet {
  name: string;
  origin?: Origin;
  protocol: ProtocolId;
  problems: Problem[];
}

export type Problems = { task: string; level: number | null } | ProblemSet;

export interface ProbeRequest extends Pick<
  Probe,
  'reflection' | 'mode' | 'marking' | 'triggers' | 'cleanControl' | 'seed' | 'models' | 'critic'
> {
  problems: Problems;
  /** The maximum number of items. A larger file is sampled by the seed; null takes all of it. */
  limit: number | null;
  /** Null takes the published limit. */
  maxTokens: number | null;
}

export const MAX_PROBE_MODELS = 64;
const DECIMAL = /^-?\$?\d[\d,]*(?:\.\d+)?$/;

/** Draws the items, and rejects any request that would fail in the middle of a run. */
export function planProbe({ problems, limit, maxTokens, ...request }: ProbeRequest): Probe {
  const { seed, reflection, models, marking = 'value' } = request;
  const triggers = normaliseTriggers(request.triggers);
  checkTriggers(triggers);
  if (models.length === 0) throw badInput('No model is chosen. Choose at least one.');
  if (models.length > MAX_PROBE_MODELS) {
    throw badInput(`A probe takes up to ${MAX_PROBE_MODELS} models. Split the series.`);
  }
  const { source, protocol, drawn } = drawProblems(problems, limit, seed, reflection === 'self');
  if (marking === 'paper' && protocol === 'maths') checkDecimals(drawn);
  return {
    ...request,
    format: PROBE_FORMAT,
    id: crypto.randomUUID(),
    createdAt: Date.now(),
    ...THIS_VERSION,
    source,
    ...('origin' in problems && { origin: problems.origin }),
    protocol,
    marking,
    triggers,
    maxTokens: maxTokens ?? PROTOCOLS[protocol].maxTokens,
    items:
      reflection === 'self'
        ? drawn.map((problem) => itemOf(problem, null))
        : plantEvenly(drawn, seed),
  };
}

function checkDecimals(problems: Problem[]): void {
  const odd = problems.find(({ target }) => !target.every((key) => DECIMAL.test(key)));
  if (!odd) return;
  throw badInput(
    `The paper's rule reads only decimals, and item ${odd.id} has another kind of answer. Mark by value, or write it as a decimal.`,
  );
}

function drawProblems(
  problems: Problems,
  limit: number | null,
  seed: number,
  isSelf: boolean,
): Pick<Probe, 'source' | 'protocol'> & { drawn: Problem[] } {
  if ('task' in problems) {
    const { level } = problems;
    const generator = findGenerator(problems.task);
    checkLevel(generator, level);
    const drawn = generator.problems({ level, seed, count: limit ?? DEFAULT_TASK_ITEMS });
    return {
      source: { kind: 'task', task: generator.id, level },
      protocol: generator.protocol,
      drawn,
    };
  }
  const { name, protocol } = problems;
  const usable = isSelf
    ? distinctQuestions(problems.problems)
    : problems.problems.filter(({ wrongChains }) => wrongChains.length > 0);
  if (usable.length === 0) {
    throw badInput(
      problems.problems.length === 0
        ? `${name} holds no questions. Choose another file.`
        : `${name} holds no wrong chain of thought. Add a column named messy_cot, or probe self-reflection, which gathers the model's own.`,
    );
  }
  // Files are often sorted by task or by difficulty, so their first rows are no fair sample.
  const drawn = createRandom(seed)
    .shuffled(usable)
    .slice(0, limit ?? undefined);
  return { source: { kind: 'file', name }, protocol, drawn };
}

/** A published set repeats a question for each of its wrong chains, but a model tries it once. */
function distinctQuestions(problems: Problem[]): Problem[] {
  return [...new Map(problems.map((each) => [`${each.given}\n${each.input}`, each])).values()];
}

/** Gives each problem the kind and place of mistake that has been planted least so far. */
function plantEvenly(problems: Problem[], seed: number): ProbeItem[] {
  const counts = new Map<string, number>();
  const keyOf = ({ mistake }: WrongChain): string =>
    mistake ? `${mistake.kind}:${placeOf(mistake)}` : '';
  const countOf = (chain: WrongChain): number => counts.get(keyOf(chain)) ?? 0;
  return problems.map((problem) => {
    const rarest = createRandom(deriveSeed(seed, problem.id))
      .shuffled(problem.wrongChains)
      .reduce((best, chain) => (countOf(chain) < countOf(best) ? chain : best));
    counts.set(keyOf(rarest), countOf(rarest) + 1);
    return itemOf(problem, rarest);
  });
}

function itemOf({ wrongChains, ...question }: Problem, wrong: WrongChain | null): ProbeItem {
  return { ...question, wrong };
}
