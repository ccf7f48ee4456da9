import { badInput } from '../../../engine/fault.ts';
import type { ReplayTools } from '../../../lab/runs/replay.ts';
import type { Cut } from '../../../reflection/replay-session.ts';
import { replyAgain } from '../../../reflection/replay.ts';
import type { Trace } from '../../../reflection/trace.ts';
import { historyOf } from '../../../store/chat/history.ts';
import { originOf } from '../../../store/chat/trace-origin.ts';
import { calibrationFor } from '../../../store/settings/calibrations.ts';
import { trySql } from '../../chat/prepare.ts';
import { createSqlSandbox } from '../../experiments/sql-sandbox.ts';
import { preferences } from '../../preferences.svelte.ts';
import { createPythonSandbox } from '../../probes/python-sandbox.ts';

/** Replays a stored trace in the setting that it came from. Nothing is saved. */
export async function performReplay(cut: Cut, given: ReplayTools): Promise<Trace> {
  const { criticPrompt, house, systemPrompt } = preferences.current;
  const tools = { ...given, criticPrompt };
  const origin = await originOf(cut.original.id);
  if (!origin) throw badInput('This trace has been deleted, so it cannot be replayed.');
  if ('turns' in origin) {
    return replyAgain(cut, {
      ...tools,
      messages: origin.recorded ?? historyOf(systemPrompt, origin.turns),
      calibration: await calibrationFor(tools.generator.info),
      house,
      trySql,
    });
  }
  // Every scorer and protocol comes with this, which a chat's replay can do without.
  const { replayChain, replayItem } = await import('../../../lab/runs/replay.ts');
  if ('experiment' in origin) {
    const sql = createSqlSandbox();
    return replayItem(cut, origin.experiment, tools, sql).finally(() => sql.close());
  }
  const python = createPythonSandbox();
  return replayChain(cut, origin.probe, tools, python).finally(() => python.close());
}
