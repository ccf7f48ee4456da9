import { displayName, findListed, type Variant } from '../../../engine/catalogue.ts';
import {
  WEBLLM_NEEDS,
  webLlmBufferBytes,
  type Adapter,
  type DeviceProfile,
} from '../../../engine/hosts/browser/device.ts';
import { isMlcBuild, specKey, type ModelSpec } from '../../../engine/spec.ts';
import { formatBytes } from '../../format.ts';
import { memoryBudget, memoryOf, memoryOfAll, storageOfAll } from './needs.ts';
import { computedNonsense, engineOf, isInRoom, storedCopy, type Situation } from './situation.ts';

/** Why a model should not be loaded here. */
export interface Obstacle {
  kind: keyof typeof CHECKS;
  reason: string;
  /** One that is not firm is an estimate, which a person may overrule. */
  firm: boolean;
  /** From 1 up. */
  severity: number;
}

interface Case {
  spec: ModelSpec;
  variant: Variant | undefined;
  /** The GPU, if this spec is to run on one. */
  gpu: Adapter | null;
  /** The model in the other role, if that is another. */
  partner: ModelSpec | null;
  situation: Situation;
}

type Check = (asked: Case) => string | false | null | undefined;

const FIRM = {
  gpu: ({ spec, gpu, situation }) =>
    spec.device === 'webgpu' && !gpu && `It needs a GPU, and ${whyNoGpu(situation.profile)}.`,

  limits: ({ spec, gpu }) => gpu && isMlcBuild(spec.id) && shortOfWebLlm(gpu),

  f16: ({ spec, gpu }) =>
    gpu &&
    !gpu.f16 &&
    spec.precision?.endsWith('f16') &&
    'It computes in 16 bits, and this GPU lacks shader-f16.',

  // For any other model the server's own answer is exact: it knows of commits and bases.
  room: ({ spec, variant, situation }) =>
    variant &&
    situation.room &&
    !isInRoom(spec, situation) &&
    storedCopy(spec, situation)?.state !== 'ready' &&
    'This classroom’s server does not have it.',
} satisfies Record<string, Check>;

const ESTIMATES = {
  nonsense: ({ spec, variant, gpu, situation }) =>
    computedNonsense(spec, situation.nonsense) &&
    (gpu && variant
      ? `${engineOf(spec)} has computed nonsense on this GPU before.`
      : 'It has computed nonsense on this device before.'),

  buffer: ({ spec, variant, gpu }) => {
    if (!gpu || !variant) return null;
    const [limit, holder] = isMlcBuild(spec.id)
      ? [webLlmBufferBytes(gpu), 'WebLLM’s buffers on this GPU']
      : [gpu.maxBufferBytes, 'this GPU’s buffers'];
    return (
      variant.tableBytes > limit &&
      `Its largest table takes ${formatBytes(variant.tableBytes)}, and ${holder} hold ${formatBytes(limit)}.`
    );
  },

  memory: ({ spec, partner, situation }) => {
    const budget = memoryBudget(situation.profile);
    // A model of unknown size is not blamed for its partner's.
    if (memoryOf(spec, situation) === null) return null;
    const excess = exceeding(budget, spec, partner, (specs) => memoryOfAll(specs, situation));
    return excess && `${excess} of memory, and this device can spare about ${formatBytes(budget)}.`;
  },

  storage: ({ spec, partner, situation }) => {
    const { freeBytes } = situation;
    if (freeBytes === null || storageOfAll([spec], situation) === 0) return null;
    const excess = exceeding(freeBytes, spec, partner, (specs) => storageOfAll(specs, situation));
    return excess && `${excess} of storage, and ${formatBytes(freeBytes)} are free.`;
  },
} satisfies Record<string, Check>;

// The worst first.
const CHECKS = { ...FIRM, ...ESTIMATES };

/** The worst, with the model in the other role counted in; null where nothing stands in the way. */
export function obstacleTo(
  spec: ModelSpec,
  situation: Situation,
  partner: ModelSpec | null = null,
): Obstacle | null {
  const asked: Case = {
    spec,
    variant: findListed(spec)?.variant,
    gpu: spec.device === 'webgpu' ? situation.profile.gpu : null,
    partner: partner && specKey(partner) !== specKey(spec) ? partner : null,
    situation,
  };
  const kinds = Object.keys(CHECKS) as Obstacle['kind'][];
  for (const [index, kind] of kinds.entries()) {
    const reason = CHECKS[kind](asked);
    if (reason) return { kind, reason, firm: kind in FIRM, severity: kinds.length - index };
  }
  return null;
}

/** Null for a GPU that WebLLM accepts. */
export function shortOfWebLlm({ storageBuffers, workgroupBytes }: Adapter): string | null {
  if (storageBuffers < WEBLLM_NEEDS.storageBuffers) {
    return `WebLLM needs ${WEBLLM_NEEDS.storageBuffers} storage buffers, and this GPU has ${storageBuffers}.`;
  }
  return workgroupBytes < WEBLLM_NEEDS.workgroupBytes
    ? `WebLLM needs ${WEBLLM_NEEDS.workgroupBytes / 1024} KiB of workgroup storage, and this GPU has ${workgroupBytes / 1024}.`
    : null;
}

function whyNoGpu({ adapter }: DeviceProfile): string {
  if (!adapter) return 'this browser offers none';
  return adapter.isSoftware ? 'this browser only imitates one' : 'you have chosen the CPU';
}

/** Begins a sentence on what the model needs, or else the pair, if that is past the limit. */
function exceeding(
  limit: number,
  spec: ModelSpec,
  partner: ModelSpec | null,
  bytesOf: (specs: ModelSpec[]) => number,
): string | null {
  if (bytesOf([spec]) > limit) return `It needs about ${formatBytes(bytesOf([spec]))}`;
  if (!partner || bytesOf([spec, partner]) <= limit) return null;
  const together = formatBytes(bytesOf([spec, partner]));
  return `Together with ${displayName(partner.id)} it needs about ${together}`;
}
