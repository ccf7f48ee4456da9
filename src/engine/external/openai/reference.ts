// What the rest of the program knows of OpenAI-compatible servers without loading the client.
import { badInput, Fault } from '../../fault.ts';
import type { ModelInfo, ServerFeature } from '../../model.ts';

export interface ServerAddress {
  /** Such as `http://localhost:8080/v1`, with no slash at the end. */
  baseUrl: string;
  /** The server's name for the model. It may be left out where the server has only one. */
  name: string | null;
}

/** What a server without each feature cannot do, and what follows from that. */
const LIMITS: Record<ServerFeature, [cannot: string, consequence: string]> = {
  logprobs: [
    'give log-probabilities',
    'Doubt cannot be measured, so it can be the critic but not the main model.',
  ],
  prefill: [
    'continue a reply that was begun for it',
    'Repairs, branching and strategies that steer a reply are not available.',
  ],
  completion: ['continue raw text', 'Probes run in chat mode only.'],
  scoring: [
    'score a given text',
    'Probes report no surprise, and tuning data cannot be scored with it.',
  ],
  tokenizer: ['tokenize text', 'The length of a prompt is an estimate.'],
};

const EXAMPLE = 'http://localhost:8080/v1, or http://localhost:11434/v1#NAME to name a model';

/** True for any http(s) reference that is not a link to the hub. */
export function isServerReference(reference: string): boolean {
  return /^https?:\/\/(?!(?:huggingface\.co|hf\.co)\/)/i.test(reference.trim());
}

/** Reads `http://HOST:PORT/v1[#NAME]`. Errors never repeat the text, which may hold a secret. */
export function parseServerReference(reference: string): ServerAddress {
  const [address, ...fragment] = reference.trim().split('#');
  if (!isServerReference(address) || !URL.canParse(address)) {
    throw badInput(`That is not a server's address. Write it as ${EXAMPLE}.`);
  }
  const url = new URL(address);
  if (url.username || url.password || url.search) {
    throw badInput(
      "A server's address is saved with every result, so it cannot hold a password or a query. On the command line, put the key in SECOND_THOUGHT_API_KEY.",
    );
  }
  const path = url.pathname.replace(/\/+$/, '') || '/v1';
  return { baseUrl: url.origin + path, name: fragment.join('#') || null };
}

export function formatServerReference({ baseUrl, name }: ServerAddress): string {
  return name ? `${baseUrl}#${name}` : baseUrl;
}

/** The last part of the model's name, or the host where the reference names no model. */
export function serverModelName(reference: string): string {
  const [address, ...name] = reference.split('#');
  return name.join('#').split(/[\\/]/).at(-1) || address.split('/')[2];
}

/** The page's content policy allows these two hosts alone. It has no syntax for `[::1]`. */
export function requireLoopback({ baseUrl }: ServerAddress): void {
  if (['localhost', '127.0.0.1'].includes(new URL(baseUrl).hostname)) return;
  throw badInput(
    'The app connects only to localhost or 127.0.0.1, so that nothing leaves this device. Use the command line for a server on another machine.',
  );
}

/** A model that runs on this device's own engine has every feature. */
export function supports({ server }: ModelInfo, feature: ServerFeature): boolean {
  return !server?.lacks.includes(feature);
}

/** `consequence` replaces the usual sentence on what follows from the lack. */
export function requireFeature(
  info: ModelInfo,
  feature: ServerFeature,
  consequence = LIMITS[feature][1],
): void {
  if (supports(info, feature)) return;
  const [cannot] = LIMITS[feature];
  throw new Fault('server-lacks', `The server of ${info.id} cannot ${cannot}. ${consequence}`);
}

/** Sentences that tell a person how a server differs from the built-in engine. */
export function describeServerLimits(info: ModelInfo): string[] {
  if (!info.server) return [];
  return [
    supports(info, 'logprobs') &&
      'Entropy is a lower bound, since the server lists only the likeliest tokens.',
    ...info.server.lacks.map((feature) => `It cannot ${LIMITS[feature].join('. ')}`),
    info.parameters === 0 && 'Its size is unknown, so Auto treats it as a small model.',
    'The same seed may not give the same result.',
  ].filter((sentence) => sentence !== false);
}
