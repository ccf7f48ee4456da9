import { PUBLIC_HUB, type ModelName } from '../spec.ts';

/** Our own server answers here; a static host does not. */
export const MIRROR_MARKER = { path: 'hub/mirror.json', header: 'x-second-thought-mirror' };

/** Where our server offers the certificate that a device can trust. */
export const CERTIFICATE_PATH = 'hub/second-thought.crt';

/** What our server says of itself at `MIRROR_MARKER.path`. */
export interface MirrorDescription {
  /** Whether it fetches whatever is asked for. */
  anyModel: boolean;
  /** Those that were pulled, or allowed by name. */
  models: ModelName[];
  /** Set if the same port answers HTTPS. */
  https: { offersCertificate: boolean } | null;
  /** The files that it offers for the shelf. Each is at `sharedFilePath` of its index. */
  shelf?: SharedFile[];
}

export interface SharedFile {
  name: string;
  bytes: number;
}

export function sharedFilePath(index: number): string {
  return `hub/shelf-${index}`;
}

/** The mirror of the server that served this page, if it has one, or else the hub itself. */
export async function findHub(): Promise<string> {
  return (await askMirror()) ? new URL('.', markerUrl()).href : PUBLIC_HUB;
}

/** Null on a static host, and while the server is out of reach. */
export async function describeMirror(): Promise<MirrorDescription | null> {
  return (await askMirror())?.json().catch(() => null) ?? null;
}

/** The only models that this page can download; null where it may ask for any. */
export async function mirrorModels(): Promise<ModelName[] | null> {
  const mirror = await describeMirror();
  return mirror?.anyModel === false ? mirror.models : null;
}

function markerUrl(): URL {
  return new URL(MIRROR_MARKER.path, location.href);
}

async function askMirror(): Promise<Response | null> {
  const response = await fetch(markerUrl(), { cache: 'no-store' }).catch(() => null);
  return response?.headers.has(MIRROR_MARKER.header) ? response : null;
}
