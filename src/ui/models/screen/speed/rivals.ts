import { CATALOGUE } from '../../../../engine/catalogue.ts';
import { isMlcBuild, type ModelSpec } from '../../../../engine/spec.ts';
import type { Precision } from '../../../../engine/model.ts';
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
