import { offersFor, type ModelOffer } from '../../models/catalogue.ts';
import type { DeviceProfile } from '../../models/device.ts';
import type { ModelSpec } from '../../models/spec.ts';
import type { FaultCode } from '../../reflection/fault.ts';
import { formatBytes } from '../format.ts';

interface Fallback {
  label: string;
  spec: ModelSpec;
}

const GPU_FAULTS: FaultCode[] = ['bad-logits', 'engine-died', 'unsupported-model', 'unexpected'];
const SIZE_FAULTS: FaultCode[] = ['engine-died', 'storage-full'];
const LASTING_FAULTS: FaultCode[] = ['unknown-model', 'unsupported-model', 'context-overflow'];

export function mayPassOnRetry(code: FaultCode): boolean {
  return !LASTING_FAULTS.includes(code);
}

/** What to load in place of a model that failed in this way, the most promising first. */
export function fallbacksFor(
  code: FaultCode,
  failed: Pick<ModelSpec, 'id' | 'revision' | 'device'>,
  profile: DeviceProfile,
): Fallback[] {
  const fallbacks: Fallback[] = [];
  const offers = offersFor(profile);
  const index = offers.findIndex(({ spec }) => spec.id === failed.id);
  const limit = SIZE_FAULTS.includes(code) && index >= 0 ? offers[index].downloadBytes : Infinity;
  const next = [...offers.slice(index + 1), ...offers.slice(0, Math.max(0, index))].find(
    ({ downloadBytes }) => downloadBytes < limit,
  );
  if (next) fallbacks.push(fallbackOf(next, ''));

  if (failed.device === 'webgpu' && GPU_FAULTS.includes(code)) {
    const cpuOffers = offersFor({ ...profile, gpu: null });
    const same = cpuOffers.find(({ spec }) => spec.id === failed.id);
    const { id, revision } = failed;
    // A catalogue model that is not offered for the CPU is too large for it.
    if (index >= 0 && !same) fallbacks.push(fallbackOf(cpuOffers[0], ' on the CPU'));
    else {
      const precision = same?.spec.precision ?? null;
      fallbacks.unshift({
        label: 'Use the CPU',
        spec: { id, revision, device: 'wasm', precision },
      });
    }
  }
  return fallbacks;
}

function fallbackOf({ name, spec, downloadBytes }: ModelOffer, where: string): Fallback {
  return { label: `Use ${name}${where} (${formatBytes(downloadBytes)})`, spec };
}
