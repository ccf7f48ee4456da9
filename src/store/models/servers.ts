// Outside servers as the app uses them: on this device only, and without a key.

import { parseServerReference, requireLoopback } from '../../engine/external/openai/reference.ts';
import { Fault } from '../../engine/fault.ts';
import type { ModelSpec } from '../../engine/spec.ts';

export function serverSpec(id: string): ModelSpec {
  return { id, revision: 'main', device: 'server', precision: null };
}

/** Lists the models at a typed address, or the one that it names. The scheme may be left out. */
export async function findServerModels(typed: string, origin: string): Promise<ModelSpec[]> {
  const reference = typed.includes('://') ? typed : `http://${typed.trim()}`;
  const { listServerModels } = await import('../../engine/external/openai/connect.ts');
  const ids = await onLoopback(reference, origin, () => listServerModels(reference));
  const { baseUrl, name } = parseServerReference(reference);
  if (ids.length === 0) {
    throw new Fault('unknown-model', `${baseUrl} has no model. Load one in the server first.`);
  }
  const named = ids.filter((id) => id === `${baseUrl}#${name}`);
  return (named.length > 0 ? named : ids).map(serverSpec);
}

/**
 * Runs `connect`, unless `reference` is a server on another machine. A browser does not tell a page
 * why a request failed, so a failure names both likely causes. `origin` is the page's own.
 */
export async function onLoopback<T>(
  reference: string,
  origin: string,
  connect: () => Promise<T>,
): Promise<T> {
  const address = parseServerReference(reference);
  requireLoopback(address);
  try {
    return await connect();
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== 'server-unreachable') throw error;
    const message = `${address.baseUrl} did not answer. Either no server runs there, or it does not allow requests from this page (CORS).`;
    throw new Fault(error.code, `${message} ${likelyFix(address.baseUrl, origin)}`, {
      cause: error,
    });
  }
}

interface CorsFix {
  server: string;
  /** The server's default port. */
  port: number;
  fix: string;
}

/** How to make each kind of server accept requests from a page at `origin`. */
export function corsFixes(origin: string): CorsFix[] {
  return [
    { server: 'Ollama', port: 11434, fix: `Start it with OLLAMA_ORIGINS=${origin} set.` },
    {
      server: 'LM Studio',
      port: 1234,
      fix: 'Turn on “Enable CORS” in its server settings, or run “lms server start --cors”.',
    },
    {
      server: 'llama.cpp',
      port: 8080,
      fix: 'llama-server allows every page by default, so check that it is running.',
    },
    { server: 'vLLM', port: 8000, fix: `Start it with --allowed-origins '["${origin}"]'.` },
    {
      server: 'Second Thought',
      port: 4173,
      fix: '“serve --model” allows only its own page, so open the app at that address.',
    },
  ];
}

function likelyFix(baseUrl: string, origin: string): string {
  const usual = corsFixes(origin).find(({ port }) => String(port) === new URL(baseUrl).port);
  return usual
    ? `That is the usual port of ${usual.server}. ${usual.fix}`
    : 'The Models screen has the fix for each kind of server.';
}
