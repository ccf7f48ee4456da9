// Local and session storage belong to the whole origin, which other apps may share.

/** Begin every new key with this, or erasing will pass it by. */
export const OWN_PREFIX = 'second-thought:';

export const BY_HAND_KEY = 'probe-by-hand';

/** Unsent messages, and the runs to take up after a reload. */
const UNPREFIXED = /^(?:unsent:[\w-]+|running-(?:experiments|probes))$/;

export function removeOwnKeys(storage: Storage, spared: string[] = []): void {
  for (const key of Object.keys(storage)) {
    const isOwn = key.startsWith(OWN_PREFIX) || key === BY_HAND_KEY || UNPREFIXED.test(key);
    if (isOwn && !spared.includes(key)) storage.removeItem(key);
  }
}
