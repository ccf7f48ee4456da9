export const PUBLIC_HUB = 'https://huggingface.co/';

/** Our own server answers here; a static host does not. */
export const MIRROR_MARKER = { path: 'hub/mirror.json', header: 'x-second-thought-mirror' };

/** The mirror of the server that served this page, if it has one, or else the hub itself. */
export async function findHub(): Promise<string> {
  const marker = new URL(MIRROR_MARKER.path, location.href);
  const response = await fetch(marker, { cache: 'no-store' }).catch(() => null);
  return response?.headers.has(MIRROR_MARKER.header) ? new URL('.', marker).href : PUBLIC_HUB;
}
