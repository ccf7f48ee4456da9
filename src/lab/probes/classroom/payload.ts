import * as v from 'valibot';
import { badInput } from '../../../engine/fault.ts';
import type { ExportFile } from '../../experiments/exports/export.ts';
import { checkClassFileSize, checked, checkVersion, identify, SETUP_MARK } from './reading.ts';

const VERSION = 1;

/** Mail and chat programs cut longer links. As gzip packs 1,032 to 1 at best, it bounds memory too. */
const MOST_LINK_CHARACTERS = 8000;
const MOST_UNPACKED_CHARACTERS = 500_000;

const ADVICE = 'Ask for it to be shared again.';

export function setupFile(setup: object): ExportFile {
  const text = `${textOf(setup)}\n`;
  checkClassFileSize('This set-up', new Blob([text]).size);
  return { name: 'set-up.json', type: 'application/json', text };
}

/** The same text for the fragment of an address, or null if it takes a file. */
export async function packSetup(setup: object): Promise<string | null> {
  const text = textOf(setup);
  if (text.length > MOST_UNPACKED_CHARACTERS) return null;
  // Gzip has a checksum, and ends in a zero: no link ends in a sign that mail would leave out of it.
  const packed = await through(new CompressionStream('gzip'), text).arrayBuffer();
  if ((packed.byteLength * 4) / 3 > MOST_LINK_CHARACTERS) return null;
  const base64 = btoa(String.fromCharCode(...new Uint8Array(packed)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export async function unpackSetup<T>(
  payload: string,
  schema: v.GenericSchema<unknown, T>,
): Promise<T> {
  // The full stop or bracket after a link often comes along with it.
  const [letters] = /^[\w-]*/.exec(payload)!;
  const text = letters.length > MOST_LINK_CHARACTERS ? null : await inflated(letters);
  if (text === null || text.length > MOST_UNPACKED_CHARACTERS) {
    throw badInput('This link holds far more than a link may. Ask for the set-up as a file.');
  }
  return parseSetup('This link', text, schema);
}

export function parseSetup<T>(name: string, text: string, schema: v.GenericSchema<unknown, T>): T {
  const { kind, value } = identify(text);
  if (kind === 'broken') throw badInput(`${name} is cut off or damaged. ${ADVICE}`);
  if (kind === 'results') {
    throw badInput(`${name} holds results, not a set-up. Add it to the results on the Class tab.`);
  }
  if (kind === 'other') {
    throw badInput(`${name} is not a set-up. Choose a file that “Share” saved.`);
  }
  checkVersion(name, (value as { version?: unknown }).version, VERSION);
  const envelope = v.object({ version: v.literal(VERSION), setup: schema });
  return checked(envelope, value, name, ADVICE).setup as T;
}

function textOf(setup: object): string {
  return JSON.stringify({ secondThought: SETUP_MARK, version: VERSION, setup });
}

async function inflated(letters: string): Promise<string> {
  try {
    const binary = atob(letters.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return await through(new DecompressionStream('gzip'), bytes).text();
  } catch (error) {
    throw badInput(
      'This link is cut off or has been changed. Copy the whole of it, or ask for the set-up as a file.',
      error,
    );
  }
}

function through(stream: GenericTransformStream, content: BlobPart): Response {
  return new Response(new Blob([content]).stream().pipeThrough(stream));
}
