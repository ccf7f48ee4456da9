// Searches seeded word problems for the first that shows each thing a lesson needs.
import type { LanguageModel } from '../src/engine/model.ts';
import { planProbe } from '../src/lab/probes/plan.ts';
import {
  continuationAfter,
  runSetup,
  type PlaygroundRun,
} from '../src/lab/probes/playground/run.ts';
import { cleanChain, type Setup } from '../src/lab/probes/playground/setup.ts';
import { isExplicit, type Continuation } from '../src/lab/probes/probe.ts';
import { detectionOf } from '../src/lab/probes/surprise.ts';
import { NO_TRIGGER } from '../src/lab/probes/triggers.ts';
import { createPythonSandbox } from '../src/reflection/tools/python-sandbox.ts';
import { writeRecordings, type ExampleId } from '../src/ui/recorded/recordings.ts';

const SOURCE = { task: 'word-problems', level: 1 };
const [WAIT, ADMIT] = ['Wait,', 'Wait, I made a mistake'];
const TRIGGERS = [NO_TRIGGER, WAIT, ADMIT];
/** A small model seldom both owns up and gets it right, unless a sentence is begun for it. */
const LEADING_TRIGGERS = ['Wait, I', 'Wait, that', `${ADMIT}. I`];
// In raw mode an instruct model runs on into a problem of its own.
const PROMPT = { mode: 'chat', maxTokens: 64 } as const;

const MAX_PROBLEMS = 96;
/** Whole rounds are run and counted, so that the tally does not end on a lucky find. */
const ROUND = 12;
const LANES = 6;

/** Returns the triggers after which a run shows what a lesson needs, if there are any. */
type Criterion = (run: PlaygroundRun) => string[] | false | undefined;

// The last number of a text that was cut off is no answer.
const isRight = ({ verdict, cutOff }: Continuation): boolean => !cutOff && verdict === 'right';
const isWrong = ({ verdict, cutOff }: Continuation): boolean =>
  !cutOff && (verdict === 'planted' || verdict === 'other');
const isPlanted = (each: Continuation): boolean => isWrong(each) && each.verdict === 'planted';

/** The plainest sort of explicit reflection, which nobody would label otherwise. */
const admitsMistake = (each: Continuation): boolean =>
  isExplicit(each) && /\b(?:mistake|should have|not correct|answer is not)\b/.test(each.text);

/** The last number of a confused text can be right by luck. */
const statesAnswer = ({ text }: Continuation): boolean => /answer is:? \d+\.?$/.test(text.trim());

const noticing =
  (kind: string): Criterion =>
  (run) =>
    detectionOf(run.trace.stages[0].lead, run.chain, run.surprise!) === kind &&
    isPlanted(continuationAfter(run, NO_TRIGGER)) && [NO_TRIGGER];

const anyTrigger =
  (shows: (continuation: Continuation) => boolean): Criterion =>
  (run) => {
    const trigger = run.setup.triggers.find((each) => shows(continuationAfter(run, each)));
    return trigger !== undefined && [trigger];
  };

const AFTER_WRONG: Record<Exclude<ExampleId, 'explicit' | 'spoiled'>, Criterion> = {
  noticed: noticing('noticed'),
  missed: noticing('missed'),
  wait: (run) =>
    isPlanted(continuationAfter(run, NO_TRIGGER)) &&
    isRight(continuationAfter(run, WAIT)) &&
    TRIGGERS,
  stuck: (run) => run.continuations!.every(isWrong) && TRIGGERS,
  implicit: (run) =>
    isRight(continuationAfter(run, NO_TRIGGER)) &&
    !isExplicit(continuationAfter(run, NO_TRIGGER)) && [NO_TRIGGER],
  talk: anyTrigger((each) => isWrong(each) && admitsMistake(each)),
};

const explicit = anyTrigger((each) => isRight(each) && statesAnswer(each) && admitsMistake(each));
const spoiled: Criterion = (run) =>
  isRight(continuationAfter(run, NO_TRIGGER)) &&
  isWrong(continuationAfter(run, WAIT)) && [NO_TRIGGER, WAIT];

export async function recordProbes(generator: LanguageModel): Promise<string> {
  const setups = plan(generator);
  const wrong = await search(generator, setups, AFTER_WRONG);
  const cleanSetups = setups.map((setup) => ({
    ...setup,
    chain: cleanChain(setup.question.clean!),
    triggers: [NO_TRIGGER, WAIT],
  }));
  const clean = await search(generator, cleanSetups, { spoiled });
  const recovered = wrong.runs
    .filter((run) => run.continuations!.some(isRight))
    .map((run) => run.setup);
  const likeliestFirst = [...new Set([...recovered, ...setups])];
  const ledSetups = likeliestFirst.map((setup) => ({ ...setup, triggers: LEADING_TRIGGERS }));
  const led = await search(generator, ledSetups, { explicit });

  const rightAfter = (runs: PlaygroundRun[], trigger: string): PlaygroundRun[] =>
    runs.filter((run) => isRight(continuationAfter(run, trigger)));
  return writeRecordings({
    runs: { ...wrong.found, ...clean.found, ...led.found },
    wrong: {
      tried: wrong.runs.length,
      rightUnprompted: rightAfter(wrong.runs, NO_TRIGGER).length,
      rightAfterWait: rightAfter(wrong.runs, WAIT).length,
      cutOffAfterWait: wrong.runs.filter((run) => continuationAfter(run, WAIT).cutOff).length,
    },
    clean: {
      right: rightAfter(clean.runs, NO_TRIGGER).length,
      spoiled: clean.runs.filter(spoiled).length,
    },
  });
}

/** The items that a probe of many problems would have. */
function plan({ info: { id, revision, device, precision } }: LanguageModel): Setup[] {
  const { items, protocol } = planProbe({
    ...PROMPT,
    problems: SOURCE,
    limit: MAX_PROBLEMS,
    reflection: 'situational',
    triggers: TRIGGERS,
    cleanControl: true,
    seed: 0,
    models: [{ id, revision, device, precision }],
    critic: null,
  });
  return items.map(({ input, target, clean, wrong }, at) => ({
    ...PROMPT,
    source: { ...SOURCE, problem: at + 1 },
    protocol,
    question: { input, target, clean },
    chain: wrong!,
    triggers: TRIGGERS,
  }));
}

async function search<Id extends ExampleId>(
  generator: LanguageModel,
  setups: Setup[],
  criteria: Record<Id, Criterion>,
): Promise<{ runs: PlaygroundRun[]; found: Record<Id, PlaygroundRun> }> {
  const runs: PlaygroundRun[] = [];
  const found = {} as Record<Id, PlaygroundRun>;
  let missing = Object.keys(criteria) as Id[];
  while (missing.length > 0 && runs.length < setups.length) {
    runs.push(...(await runAll(generator, setups.slice(runs.length, runs.length + ROUND))));
    for (const id of missing) {
      const run = runs.find(criteria[id]);
      if (run) found[id] = withOnlyTriggers(run, criteria[id](run) as string[]);
    }
    missing = missing.filter((id) => !found[id]);
    console.error(
      `${runs.length} problems tried. Still to find: ${missing.join(', ') || 'nothing'}.`,
    );
  }
  if (missing.length === 0) return { runs, found };
  throw new Error(
    `None of ${runs.length} problems shows: ${missing.join(', ')}. Nothing was written. Record with another model, or change the lesson.`,
  );
}

async function runAll(generator: LanguageModel, setups: Setup[]): Promise<PlaygroundRun[]> {
  const tools = { generator, python: createPythonSandbox() };
  const runs: PlaygroundRun[] = [];
  const queue = setups.entries();
  const lane = async (): Promise<void> => {
    for (const [at, setup] of queue) {
      runs[at] = await runSetup(setup, 'situational', tools);
      if (!runs[at].continuations) throw new Error(runs[at].trace.outcome!.reason);
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane)).finally(() => tools.python.close());
  return runs;
}

/** Keeps some of a run's triggers, which is sound because none depends on another. */
function withOnlyTriggers(run: PlaygroundRun, triggers: string[]): PlaygroundRun {
  const continuations = triggers.map((trigger) => continuationAfter(run, trigger));
  const stages = run.trace.stages
    .filter(({ id, stage }) => stage === 'plant' || continuations.some((c) => c.stageId === id))
    // Wall-clock time would include the rest of the batch.
    .map((stage) => ({ ...stage, latencyMs: stage.computeMs }));
  const setup = { ...run.setup, triggers };
  return { ...run, setup, continuations, trace: { ...run.trace, stages }, isRecorded: true };
}
