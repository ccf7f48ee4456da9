// A set-up is the link or file by which a teacher shares a probe, or one problem, with a class.
import * as v from 'valibot';
import { badInput } from '../../../engine/fault.ts';
import { parseModelName } from '../../../engine/spec.ts';
import { plural } from '../../../reflection/text/words.ts';
import type { ExportFile } from '../../runs/export.ts';
import { modelName } from '../../runs/labels.ts';
import { checkLevel } from '../../runs/run.ts';
import { count } from '../../runs/trace-schema.ts';
import type { UploadedFile } from '../../runs/uploads.ts';
import { quote } from '../../tasks/files/table.ts';
import { ProbeSchema } from '../format.ts';
import { findGenerator } from '../generators/index.ts';
import { MAX_PROBE_MODELS } from '../plan.ts';
import { checkSetup } from '../playground/run.ts';
import { SetupSchema } from '../playground/setup.ts';
import type { Probe, ProbeModel } from '../probe.ts';
import { checkTriggers, normaliseTriggers } from '../triggers.ts';
import {
  checkClassFileSize,
  checkVersion,
  identify,
  parseOrRefuse,
  readClassFile,
  SETUP_MARK,
} from './class-file.ts';

/** The limit on a student's items, and on the teacher's own items that a set-up carries. */
export const MAX_SHARED_ITEMS = 2000;

/** A many-problems probe, as a teacher sets it. */
const AssignmentSchema = v.object({
  kind: v.literal('probe'),
  /** The items are the teacher's own, for students to draw from. A generated task needs none. */
  probe: ProbeSchema,
  /** How many items a student gets. */
  count: v.pipe(count, v.minValue(1)),
  /** Students all use the probe's seed, or each use one of their own. */
  sample: v.picklist(['same', 'own']),
});

export type Assignment = v.InferOutput<typeof AssignmentSchema>;

const VERSION = 1;

const SharedSchema = v.variant('kind', [
  AssignmentSchema,
  v.object({ kind: v.literal('hand'), problem: SetupSchema }),
]);

/** A set-up of either kind. */
export type Shared = v.InferOutput<typeof SharedSchema>;

export interface EncodedSetup {
  /** The part of the link after the route, or null if a link would be too long. */
  payload: string | null;
  file: ExportFile;
}

/** Strips all that depends on the teacher's device, or on when the probe was made. */
export function assignmentOf(
  { origin, ...probe }: Probe,
  draw: Pick<Assignment, 'count' | 'sample'>,
): Assignment {
  const portable = (model: ProbeModel): ProbeModel => ({
    ...model,
    device: 'cpu',
    precision: null,
  });
  const models = new Map(probe.models.map((model) => [modelName(model), portable(model)]));
  const shared: Probe = {
    ...probe,
    id: '',
    createdAt: 0,
    models: [...models.values()],
    critic: probe.critic && portable(probe.critic),
    items: probe.source.kind === 'task' ? [] : probe.items,
  };
  return { kind: 'probe', probe: shared, ...draw };
}

/** The content of a set-up file. A link holds the same text, gzipped, as base64url. */
const FileSchema = v.object({ version: v.literal(VERSION), setup: SharedSchema });

export async function encodeShared(shared: Shared): Promise<EncodedSetup> {
  const setup = validated(shared);
  const json = JSON.stringify({ secondThought: SETUP_MARK, version: VERSION, setup });
  const text = `${json}\n`;
  checkClassFileSize('This set-up', new Blob([text]).size);
  const file = { name: 'set-up.json', type: 'application/json', text };
  return { payload: await toLinkPayload(json), file };
}

/** Takes the payload of a link, or a file. */
export async function decodeShared(from: string | UploadedFile): Promise<Shared> {
  const name = typeof from === 'string' ? 'This link' : from.path;
  const text = await (typeof from === 'string' ? fromLinkPayload(from) : readClassFile(from));
  const { kind, value } = identify(text);
  if (kind === 'broken') throw badInput(`${name} is cut off or damaged. ${ADVICE}`);
  if (kind === 'results') {
    throw badInput(`${name} holds results, not a set-up. Add it to the results on the Class tab.`);
  }
  if (kind === 'other') {
    throw badInput(`${name} is not a set-up. Choose a file that “Share” saved.`);
  }
  checkVersion(name, (value as { version?: unknown }).version, VERSION);
  return validated(parseOrRefuse(FileSchema, value, name, ADVICE).setup);
}

function validated(shared: Shared): Shared {
  if (shared.kind === 'probe') checkAssignment(shared);
  // The chain may be left for the student, or the model, to write.
  else checkSetup(shared.problem, 'self');
  return shared;
}

/** Rejects an assignment that the student's form could not hold. */
function checkAssignment({ probe, count }: Assignment): void {
  const { source, items, triggers, models, critic } = probe;
  if (Math.max(count, items.length) > MAX_SHARED_ITEMS) {
    throw badInput(`A set-up takes up to ${plural(MAX_SHARED_ITEMS, 'item')}. Share fewer.`);
  }
  if (source.kind === 'task') checkLevel(findGenerator(source.task), source.level);
  else if (items.length === 0) throw badInput('This set-up holds no items. Share it again.');
  checkTriggers(triggers);
  const names = models.map(modelName);
  if (new Set(names).size < names.length || normaliseTriggers(triggers).length < triggers.length) {
    throw badInput('This set-up names a model or a trigger twice. Share it again.');
  }
  if (models.length > MAX_PROBE_MODELS) {
    throw badInput(`A set-up takes up to ${MAX_PROBE_MODELS} models. Share fewer.`);
  }
  for (const model of critic ? [...models, critic] : models) checkOnHub(model);
}

function checkOnHub(model: ProbeModel): void {
  const name = modelName(model);
  try {
    if (parseModelName(name).id === model.id) return;
  } catch {
    // The parser's message is meant for a typed name, so the one below replaces it.
  }
  throw badInput(
    `${quote(name)} is not on the hub, so no other device can load it. Share a model that is.`,
  );
}

/**
 * Mail and chat programs cut longer links. Gzip packs at most 1,032 to 1, so this also bounds
 * memory.
 */
const MAX_LINK_CHARACTERS = 8000;
const MAX_UNPACKED_CHARACTERS = 500_000;

const ADVICE = 'Ask for it to be shared again.';

/** Returns null if the text is too long for a link. */
async function toLinkPayload(text: string): Promise<string | null> {
  if (text.length > MAX_UNPACKED_CHARACTERS) return null;
  // Gzip has a checksum, and ends in a zero, so no link ends in a sign that mail would cut off.
  const packed = await transform(new CompressionStream('gzip'), text).arrayBuffer();
  if ((packed.byteLength * 4) / 3 > MAX_LINK_CHARACTERS) return null;
  const base64 = btoa(String.fromCharCode(...new Uint8Array(packed)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function fromLinkPayload(payload: string): Promise<string> {
  // A full stop or a bracket after a link is often copied with it.
  const [base64url] = /^[\w-]*/.exec(payload)!;
  const text = base64url.length > MAX_LINK_CHARACTERS ? null : await decompress(base64url);
  if (text !== null && text.length <= MAX_UNPACKED_CHARACTERS) return text;
  throw badInput('This link holds far more than a link may. Ask for the set-up as a file.');
}

async function decompress(base64url: string): Promise<string> {
  try {
    const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return await transform(new DecompressionStream('gzip'), bytes).text();
  } catch (error) {
    throw badInput(
      'This link is cut off or has been changed. Copy the whole of it, or ask for the set-up as a file.',
      error,
    );
  }
}

function transform(stream: GenericTransformStream, content: BlobPart): Response {
  return new Response(new Blob([content]).stream().pipeThrough(stream));
}
