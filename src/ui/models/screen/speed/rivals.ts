import { CATALOGUE, findListed } from '../../../../models/catalogue.ts';
import { isMlcBuild, type ModelSpec } from '../../../../engine/spec.ts';
import type { Precision } from '../../../../engine/model.ts';
import { memoryBudget, memoryOf } from '../../fit/needs.ts';
import { obstacleTo } from '../../fit/obstacles.ts';
import { storedCopy, type Situation } from '../../fit/situation.ts';

export interface WebLlmOffer {
  spec: ModelSpec;
  /** 0 for a build that is on the device. */
  downloadBytes: number;
}

/** The WebLLM build of the same model that fits beside it, at its own precision if there is one. */
export function webLlmBeside(
  spec: ModelSpec,
  precision: Precision,
  situation: Situation,
): WebLlmOffer | null {
  if (isMlcBuild(spec.id)) return null;
  const { variants = [] } =
    CATALOGUE.find((model) => model.variants.some((each) => each.spec.id === spec.id)) ?? {};
  const builds = variants.filter(
    (each) => isMlcBuild(each.spec.id) && !obstacleTo(each.spec, situation, spec),
  );
  const build = builds.find((each) => each.spec.precision === precision) ?? builds.at(0);
  if (!build) return null;
  const isHere = storedCopy(build.spec, situation)?.state === 'ready';
  return { spec: build.spec, downloadBytes: isHere ? 0 : build.downloadBytes };
}

/** Null where stock Transformers.js can be tried. */
export function whyNoStock(spec: ModelSpec, situation: Situation): string | null {
  if (isMlcBuild(spec.id)) return 'It cannot read a WebLLM build.';
  const ours = memoryOf(spec, situation) ?? 0;
  // It holds the weights as they are stored, which may be twice what our kernels hold.
  const stock = Math.max(ours, findListed(spec)?.variant.storedBytes ?? 0);
  const fits = ours + stock <= memoryBudget(situation.profile);
  return fits ? null : 'A second copy of the model would not fit in memory.';
}
