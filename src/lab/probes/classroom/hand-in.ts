// A hand-in is the file of results that a student gives to the teacher.
import * as v from 'valibot';
import { sha256Hex } from '../../../engine/checksum.ts';
import { badInput, messageOf } from '../../../engine/fault.ts';
import type { ExportFile } from '../../runs/export.ts';
import { count } from '../../runs/trace-schema.ts';
import type { UploadedFile } from '../../runs/uploads.ts';
import { FinishedProbeItemSchema, ProbeSchema } from '../format.ts';
import { MAX_PROBE_MODELS } from '../plan.ts';
import { CHAINS, PROBE_FORMAT, type Probe, type ProbeResult } from '../probe.ts';
import { MAX_TRIGGERS } from '../triggers.ts';
import {
  checkClassFileSize,
  checkVersion,
  identify,
  parseOrRefuse,
  readClassFile,
} from './class-file.ts';

export const MAX_NAME_CHARACTERS = 60;

/** One student's run without its traces. A probe's JSON export is one with no name and no time. */
interface HandIn {
  student: string;
  savedAt: number;
  probe: Probe;
  results: ProbeResult[];
}

/** A hand-in as the teacher keeps it. */
export interface ClassFile extends HandIn {
  /** The SHA-256 of the content, so that a repeated file counts once. */
  id: string;
  fileName: string;
}

const ADVICE = 'Ask for it to be handed in again.';

const Name = v.pipe(
  v.string(),
  v.transform((name) => name.replace(/\s+/g, ' ').trim().slice(0, MAX_NAME_CHARACTERS)),
);

const Result = v.pipe(
  v.unknown(),
  v.transform((result): unknown => ({ result, traces: [] })),
  FinishedProbeItemSchema,
  v.transform(({ result }) => result),
);

const HandInSchema: v.GenericSchema<unknown, HandIn> = v.object({
  student: v.optional(Name, ''),
  savedAt: v.optional(count, 0),
  probe: ProbeSchema,
  results: v.array(Result),
});

export function handInFile(handIn: HandIn): ExportFile {
  const text = `${JSON.stringify(handIn)}\n`;
  checkClassFileSize('The file of these results', new Blob([text]).size);
  return { name: 'results.json', type: 'application/json', text };
}

export function parseHandIn(fileName: string, text: string): ClassFile {
  const { kind, value } = identify(text);
  if (kind === 'broken') throw badInput(`${fileName} is cut off or damaged. ${ADVICE}`);
  if (kind === 'set-up') {
    throw badInput(`${fileName} is a set-up, not results. Use “Open a set-up file” for it.`);
  }
  if (kind === 'other') {
    throw badInput(
      `${fileName} holds no results of a probe. Add what “Hand in” saved, and unpack an archive first.`,
    );
  }
  checkVersion(fileName, (value as HandIn).probe.format, PROBE_FORMAT);
  const handIn = parseOrRefuse(HandInSchema, value, fileName, ADVICE);
  if (handIn.results.length === 0) {
    throw badInput(`${fileName} holds no finished item. ${ADVICE}`);
  }
  if (!isConsistent(handIn)) {
    throw badInput(`${fileName} is damaged: its results do not fit its probe. ${ADVICE}`);
  }
  // Parsing puts the fields in a fixed order, so the hash is stable.
  return { ...handIn, id: sha256Hex(JSON.stringify(handIn)), fileName };
}

function isConsistent({ probe: { items, models, triggers }, results }: HandIn): boolean {
  const ids = new Set(items.map(({ id }) => id));
  const fits = (result: ProbeResult): boolean =>
    ids.has(result.itemId) &&
    result.model < models.length &&
    CHAINS.every((chain) => (result[chain]?.continuations ?? triggers).length === triggers.length);
  return (
    models.length <= MAX_PROBE_MODELS &&
    triggers.length <= MAX_TRIGGERS &&
    new Set(triggers).size === triggers.length &&
    results.every(fits)
  );
}

/**
 * Reads each file by itself, so that a bad one does not stop the rest. Each refusal names its file.
 */
export async function readHandIns(
  picked: UploadedFile[],
): Promise<{ files: ClassFile[]; refusals: string[] }> {
  const files: ClassFile[] = [];
  const refusals: string[] = [];
  for (const each of picked) {
    try {
      files.push(parseHandIn(each.path, await readClassFile(each)));
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  return { files, refusals };
}
