import type { ModelChoice } from '../../../lab/experiments/experiment.ts';
import type { QueueRequest } from '../../../lab/runs/queue.ts';
import type { Finished, RunPlan, RunResult, RunStore } from '../../../store/runs/runs.ts';

/** All that sets experiments and probes apart, for the parts that list, run and show either. */
export interface RunKind<
  Plan extends RunPlan = RunPlan,
  Result extends RunResult = RunResult,
  Findings = unknown,
> {
  screen: string;
  /** The word after `second-thought` that runs one. */
  command: string;
  /** What the person calls one of its arms. */
  armNoun: string;
  store: RunStore<Plan, Result>;
  nameModel(model: ModelChoice): string;
  /** Runs what is left of it. */
  run(plan: Plan, request: KindRequest<Result>): Promise<'finished' | 'paused'>;
  /** Also saves the verdict, for the list to show. */
  loadFindings(plan: Plan): Promise<Findings>;
  loadFolderFormat(): Promise<FolderFormat<Plan, Result>>;
}

export interface KindRequest<Result> extends Omit<QueueRequest<Finished<Result>>, 'finished'> {
  finished: Result[];
}

/** How to read the folder that the command line writes. */
export interface FolderFormat<Plan, Result> {
  planFile: string;
  parsePlan(text: string): Plan;
  itemParser(plan: Plan): (name: string, text: string) => Finished<Result>;
}
