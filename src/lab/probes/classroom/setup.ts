import * as v from 'valibot';
import { badInput } from '../../../engine/fault.ts';
import { parseModelName } from '../../../engine/spec.ts';
import { plural } from '../../../reflection/text/words.ts';
import type { ExportFile } from '../../runs/export.ts';
import { modelName } from '../../runs/labels.ts';
import { checkLevel } from '../../runs/run.ts';
import { count } from '../../runs/trace-schema.ts';
import type { Picked } from '../../runs/uploads.ts';
import { quote } from '../../tasks/files/table.ts';
import { ProbeSchema } from '../format.ts';
import { findGenerator } from '../generators/index.ts';
import { checkTriggers, MOST_PROBE_MODELS } from '../plan.ts';
import { checkSetup } from '../playground/run.ts';
import { SetupSchema } from '../playground/setup.ts';
import type { Probe, ProbeModel } from '../probe.ts';
import { tidyTriggers } from '../triggers.ts';
import { checkClassFileSize, checked, checkVersion, identify, SETUP_MARK } from './class-file.ts';
import { textIn } from './hand-in.ts';

/** The most that a student is set, and the most of the teacher's own that a set-up carries. */
export const MOST_SHARED_ITEMS = 2000;

/** A many-problems probe, as a teacher sets it. */
const AssignmentSchema = v.object({
  kind: v.literal('probe'),
  /** Its items are the teacher's own, to draw from. A generator needs none. */
  probe: ProbeSchema,
  /** How many items a student gets. */
  count: v.pipe(count, v.minValue(1)),
  /** The items that the probe's seed draws, or those of a seed of the student's own. */
  sample: v.picklist(['same', 'own']),
});

export type Assignment = v.InferOutput<typeof AssignmentSchema>;

/** It keeps nothing of the teacher's device, nor of when it was made. */
export function assignmentOf(
  { origin, ...probe }: Probe,
  draw: Pick<Assignment, 'count' | 'sample'>,
): Assignment {
  const anywhere = (model: ProbeModel): ProbeModel => ({
    ...model,
    device: 'cpu',
    precision: null,
  });
  const models = new Map(probe.models.map((model) => [modelName(model), anywhere(model)]));
  const shared: Probe = {
    ...probe,
    id: '',
    createdAt: 0,
    models: [...models.values()],
    critic: probe.critic && anywhere(probe.critic),
    items: probe.source.kind === 'task' ? [] : probe.items,
  };
  return { kind: 'probe', probe: shared, ...draw };
}

/** Refuses what a student's form could not hold, both as it is shared and as it is opened. */
function checkAssignment({ probe, count }: Assignment): void {
  const { source, items, triggers, models, critic } = probe;
  if (Math.max(count, items.length) > MOST_SHARED_ITEMS) {
    throw badInput(`A set-up takes up to ${plural(MOST_SHARED_ITEMS, 'item')}. Share fewer.`);
  }
  if (source.kind === 'task') checkLevel(findGenerator(source.task), source.level);
  else if (items.length === 0) throw badInput('This set-up holds no items. Share it again.');
  checkTriggers(triggers);
  const names = models.map(modelName);
  if (new Set(names).size < names.length || tidyTriggers(triggers).length < triggers.length) {
    throw badInput('This set-up names a model or a trigger twice. Share it again.');
  }
  if (models.length > MOST_PROBE_MODELS) {
    throw badInput(`A set-up takes up to ${MOST_PROBE_MODELS} models. Share fewer.`);
  }
  for (const model of critic ? [...models, critic] : models) checkOnHub(model);
}

function checkOnHub(model: ProbeModel): void {
  const name = modelName(model);
  try {
    if (parseModelName(name).id === model.id) return;
  } catch {
    // Its advice is for a name that was typed.
  }
  throw badInput(
    `${quote(name)} is not on the hub, so no other device can load it. Share a model that is.`,
  );
}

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

async function unpackSetup<T>(payload: string, schema: v.GenericSchema<unknown, T>): Promise<T> {
  // The full stop or bracket after a link often comes along with it.
  const [letters] = /^[\w-]*/.exec(payload)!;
  const text = letters.length > MOST_LINK_CHARACTERS ? null : await inflated(letters);
  if (text === null || text.length > MOST_UNPACKED_CHARACTERS) {
    throw badInput('This link holds far more than a link may. Ask for the set-up as a file.');
  }
  return parseSetup('This link', text, schema);
}

function parseSetup<T>(name: string, text: string, schema: v.GenericSchema<unknown, T>): T {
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

const SharedSchema = v.variant('kind', [
  AssignmentSchema,
  v.object({ kind: v.literal('hand'), problem: SetupSchema }),
]);

/** A set-up of either kind. */
export type Shared = v.InferOutput<typeof SharedSchema>;

export interface Wrapped {
  /** Null where a link would be too long. */
  payload: string | null;
  file: ExportFile;
}

export async function wrap(shared: Shared): Promise<Wrapped> {
  const sound = validated(shared);
  return { payload: await packSetup(sound), file: setupFile(sound) };
}

export async function unwrap(from: string | Picked): Promise<Shared> {
  if (typeof from === 'string') return validated(await unpackSetup(from, SharedSchema));
  return validated(parseSetup(from.path, await textIn(from), SharedSchema));
}

function validated(shared: Shared): Shared {
  if (shared.kind === 'probe') checkAssignment(shared);
  // The chain may be left for the student, or the model, to write.
  else checkSetup(shared.problem, 'self');
  return shared;
}
