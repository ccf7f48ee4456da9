import { badInput, toFaultRecord } from '../../engine/fault.ts';
import { isCalibrationFor } from '../../reflection/gate/calibration.ts';
import { replyAgain, type Cut, type ReplayTools } from '../../reflection/replay.ts';
import type { PythonSandbox } from '../../reflection/tools/python.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import type { Trace } from '../../reflection/trace.ts';
import type { Experiment } from '../experiments/experiment.ts';
import { evaluatorOf } from '../experiments/runner.ts';
import type { Probe } from '../probes/probe.ts';
import { ChainProbe, runChain } from '../probes/runner.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import { withFixedDates } from './model-wrappers.ts';

/** Replays an experiment's trace, with the question, databases and calibration of its plan. */
export function replayItem(
  cut: Cut,
  experiment: Experiment,
  tools: ReplayTools,
  sql: SqlSandbox,
): Promise<Trace> {
  const { items, scorer, databases, calibrations } = experiment;
  const item = itemOf(cut, items);
  return replyAgain(cut, withFixedDates(tools), {
    messages: findScorer(scorer).prompt(item, databases),
    calibration: calibrations?.find((each) => isCalibrationFor(each, tools.generator.info)),
    evaluation: evaluatorOf(experiment, item, sql).evaluation,
  });
}

/** Replays one chain of a probe. Like a reply, it keeps what it had after a stop or a fault. */
export async function replayChain(
  cut: Cut,
  probe: Probe,
  tools: ReplayTools,
  python: PythonSandbox,
): Promise<Trace> {
  const item = itemOf(cut, probe.items);
  const critic = probe.critic ? (tools.critic ?? tools.generator) : null;
  const chain = new ChainProbe(
    probe,
    item,
    withFixedDates({ ...tools, critic, python }),
    crypto.randomUUID(),
  );
  const name = cut.original.id.split(':')[2];
  await runChain(chain, name, probe, item).catch((error: unknown) => {
    const { code, message } = toFaultRecord(error);
    chain.trace.outcome = { kind: code === 'cancelled' ? 'stopped' : 'failed', reason: message };
  });
  return chain.trace;
}

function itemOf<Item extends { id: string }>({ original }: Cut, items: Item[]): Item {
  const item = items.find(({ id }) => id === original.promptId);
  if (item) return item;
  throw badInput('The question of this trace is missing from its run. Run it again to replay it.');
}
