import { isMlcBuild, type ModelSpec } from '../../../engine/spec.ts';
import type { ModelInfo } from '../../../engine/model.ts';
import type { Trace } from '../../../reflection/trace.ts';
import { critic, generator, isStored } from '../../models/slots.svelte.ts';
import { preferences } from '../../preferences.svelte.ts';

export interface Need {
  recorded: ModelInfo;
  spec: ModelSpec;
  isHere: boolean;
}

/** The generator that wrote a trace, then its critic if that was another model. */
export function needsOf({ stages }: Trace): Promise<Need[]> {
  const infos = stages.flatMap(({ model }) => model ?? []);
  const distinct = new Map(infos.map((info) => [routeOf(info), info]));
  return Promise.all([...distinct.values()].slice(0, 2).map(needOf));
}

function routeOf({ id, revision, precision, device }: ModelInfo): string {
  return [id, revision, precision, device].join(' ');
}

/** The very model if chat has it loaded, or else the nearest copy on this device. */
async function needOf(recorded: ModelInfo): Promise<Need> {
  const loaded = [generator, critic].flatMap(({ state }) =>
    state.status === 'ready' ? state : [],
  );
  const same = loaded.find(({ model }) => routeOf(model.info) === routeOf(recorded));
  if (same) return { recorded, spec: same.spec, isHere: true };

  const { id, revision, precision } = recorded;
  const { useGpu, usedModels } = preferences.current;
  const device = isMlcBuild(id) || (recorded.device === 'webgpu' && useGpu) ? 'webgpu' : 'wasm';
  const usual: ModelSpec = { id, revision, device, precision: null };
  const known = [...loaded.map(({ spec }) => spec), ...usedModels].filter(
    (spec) => spec.id === id && spec.revision === revision && (useGpu || spec.device !== 'webgpu'),
  );
  for (const spec of [{ ...usual, precision }, usual, ...known]) {
    if (await isStored(spec)) return { recorded, spec, isHere: true };
  }
  return { recorded, spec: usual, isHere: false };
}
