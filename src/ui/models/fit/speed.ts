import type { DeviceProfile } from '../../../engine/hosts/browser/device.ts';
import type { Variant } from '../../../engine/catalogue.ts';

// Writing a token reads every weight once. Two threads of a fast server read 41 GB a second, and
// those of a slow one half that. Further threads add less and less, as they share one memory.
const BYTES_PER_SECOND = 12e9;
const THREAD_EXPONENT = 0.7;
const MAX_BYTES_PER_SECOND = 35e9;
const PHONE_SHARE = 1 / 3;
const SECONDS_PER_PASS = 0.005;

// About as fast as a person reads.
const MIN_TOKENS_PER_SECOND = 7;
const MAX_PHONE_GPU_BYTES = 1.5e9;

/** A modest estimate for the CPU. Null on a GPU, of whose speed a browser tells nothing. */
export function tokensPerSecond(
  { spec, storedBytes }: Variant,
  { threads, mobile }: DeviceProfile,
): number | null {
  if (spec.device === 'webgpu') return null;
  const rate = Math.min(MAX_BYTES_PER_SECOND, BYTES_PER_SECOND * threads ** THREAD_EXPONENT);
  return 1 / (SECONDS_PER_PASS + storedBytes / (mobile ? rate * PHONE_SHARE : rate));
}

/** Whether it should be quick enough to chat with. */
export function keepsUp(variant: Variant, profile: DeviceProfile): boolean {
  const speed = tokensPerSecond(variant, profile);
  if (speed !== null) return speed >= MIN_TOKENS_PER_SECOND;
  return !profile.mobile || variant.storedBytes <= MAX_PHONE_GPU_BYTES;
}
