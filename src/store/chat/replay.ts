// Runs a stored trace again from one of its stages: a chat reply, an experiment's item or a probe.
import { serverSpec } from '../models/servers.ts';
import { badInput } from '../../engine/fault.ts';
import type { LanguageModel, ModelInfo } from '../../engine/model.ts';
import { isMlcBuild, type ModelSpec } from '../../engine/spec.ts';
import { replyAgain, type Cut, type ReplayTools } from '../../reflection/replay.ts';
import { createPythonSandbox } from '../../reflection/tools/python-sandbox.ts';
import { createSqlSandbox } from '../../reflection/tools/sql-sandbox.ts';
import type { Trace } from '../../reflection/trace.ts';
import { db } from '../database.ts';
import { calibrationFor } from '../settings/calibrations.ts';
import type { Preferences } from '../settings/preferences.ts';
import { historyOf, turnsBefore } from './history.ts';

/** A model that wrote part of a trace, and the nearest thing to it that this device can load. */
export interface ReplayModel {
  recorded: ModelInfo;
  spec: ModelSpec;
  isStored: boolean;
}

interface Device {
  /** The models that chat has loaded. */
  loaded: { spec: ModelSpec; model: LanguageModel }[];
  preferences: Preferences;
  isStored(spec: ModelSpec): Promise<boolean>;
}

const keyOf = ({ id, revision, precision, device }: ModelInfo): string =>
  [id, revision, precision, device].join(' ');

/** The generator that wrote a trace, and then its critic if that was another model. */
export function modelsForReplay({ stages }: Trace, device: Device): Promise<ReplayModel[]> {
  const infos = stages.flatMap(({ model }) => model ?? []);
  const distinct = [...new Map(infos.map((info) => [keyOf(info), info])).values()];
  return Promise.all(distinct.slice(0, 2).map((recorded) => nearestModel(recorded, device)));
}

async function nearestModel(
  recorded: ModelInfo,
  { loaded, preferences: { useGpu, usedModels }, isStored }: Device,
): Promise<ReplayModel> {
  const same = loaded.find(({ model }) => keyOf(model.info) === keyOf(recorded));
  if (same) return { recorded, spec: same.spec, isStored: true };

  const { id, revision, precision } = recorded;
  if (recorded.server) return { recorded, spec: serverSpec(id), isStored: true };
  const device = isMlcBuild(id) || (recorded.device === 'webgpu' && useGpu) ? 'webgpu' : 'wasm';
  const usual: ModelSpec = { id, revision, device, precision: null };
  const known = [...loaded.map(({ spec }) => spec), ...usedModels].filter(
    (spec) => spec.id === id && spec.revision === revision && (useGpu || spec.device !== 'webgpu'),
  );
  for (const spec of [{ ...usual, precision }, usual, ...known]) {
    if (await isStored(spec)) return { recorded, spec, isStored: true };
  }
  return { recorded, spec: usual, isStored: false };
}

export function isSameWeights(recorded: ModelInfo, now: ModelInfo): boolean {
  const { precision, device, weightsChecksum = now.weightsChecksum } = recorded;
  return (
    precision === now.precision && device === now.device && weightsChecksum === now.weightsChecksum
  );
}

/** Replays a trace in the setting that it came from. Nothing is saved. */
export async function replayTrace(
  cut: Cut,
  given: ReplayTools,
  { criticPrompt, house, systemPrompt }: Preferences,
): Promise<Trace> {
  const { id } = cut.original;
  const tools = { ...given, criticPrompt };
  const turns = await turnsBefore(id);
  if (turns) {
    return replyAgain(cut, tools, {
      messages: (await db.traces.get(id))?.messages ?? historyOf(systemPrompt, turns),
      calibration: await calibrationFor(tools.generator.info),
      rules: house,
    });
  }

  // This brings in every scorer and protocol, which the replay of a chat reply does not need.
  const { replayChain, replayItem } = await import('../../lab/runs/replay.ts');
  const [runId] = id.split(':');
  const experiment = await db.experimentPlans.get(runId);
  if (experiment) {
    const sql = createSqlSandbox();
    return replayItem(cut, experiment, tools, sql).finally(() => sql.close());
  }
  const probe = await db.probePlans.get(runId);
  if (!probe) throw badInput('This trace has been deleted, so it cannot be replayed.');
  const python = createPythonSandbox();
  return replayChain(cut, probe, tools, python).finally(() => python.close());
}
