import { Fault } from '../../engine/fault.ts';
import type { BuildPlan } from '../../lab/tuning/build.ts';
import {
  checkRowCount,
  fingerprint,
  instructionOf,
  withChatThumbs,
  withChoice,
  withThumb,
  type Row,
} from '../../lab/tuning/row.ts';
import { fullText } from '../../reflection/trace.ts';
import { loadRating } from '../chat/ratings.ts';
import { db, type StoredBuildPlan, type TuningSet } from '../database.ts';
import { loadTrace } from '../traces.ts';

export function listSets(): Promise<TuningSet[]> {
  return db.tuningSets.orderBy('createdAt').reverse().toArray();
}

export async function loadSet(id: string): Promise<TuningSet | null> {
  return (await db.tuningSets.get(id)) ?? null;
}

export function createSet(name: string, rows: Row[] = []): Promise<string> {
  return writing(async () => {
    const id = await db.tuningSets.add({
      id: crypto.randomUUID(),
      name,
      createdAt: Date.now(),
      length: 0,
      student: null,
      adapter: null,
      selectedOnly: false,
      holdOut: false,
    });
    await addRows(id, rows);
    return id;
  });
}

export async function updateSet(id: string, changes: Partial<TuningSet>): Promise<void> {
  await db.tuningSets.update(id, changes);
}

export function deleteSet(id: string): Promise<void> {
  return writing(async () => {
    await db.tuningRows.where('setId').equals(id).delete();
    await db.tuningCourses.delete(id);
    await db.tuningSets.delete(id);
  });
}

export async function loadRows(id: string): Promise<Row[]> {
  const rows = await db.tuningRows.where('setId').equals(id).sortBy('position');
  return rows.map(({ setId, position, ...row }) => row);
}

/**
 * Resolves with the number of new rows. A row that is there already keeps its edits, or stays
 * dropped, and takes the thumbs that its chat has now.
 */
export function addRows(setId: string, rows: Row[]): Promise<number> {
  return writing(async () => {
    const { length } = (await db.tuningSets.get(setId)) ?? refuseDeleted();
    const distinct = [...new Map(rows.map((row) => [row.id, row])).values()];
    const present = await db.tuningRows.bulkGet(distinct.map(({ id }) => [setId, id]));
    const fresh = distinct.filter((_, at) => !present[at]);
    checkRowCount(length + fresh.length);
    await db.tuningRows.bulkPut(
      present.flatMap((kept, at) =>
        kept?.origin.kind === 'chat' ? { ...kept, ...withChatThumbs(kept, distinct[at]) } : [],
      ),
    );
    await db.tuningRows.bulkAdd(fresh.map((row, at) => ({ ...row, setId, position: length + at })));
    await db.tuningSets.update(setId, { length: length + fresh.length });
    return fresh.length;
  });
}

/** `change` gets each row as it is now, which another tab or a job may have altered. */
export function changeRows(setId: string, ids: string[], change: (row: Row) => Row): Promise<void> {
  return writing(async () => {
    const rows = await db.tuningRows.bulkGet(ids.map((id) => [setId, id]));
    await db.tuningRows.bulkPut(
      rows.map((row = refuseDeleted()) => ({ ...change(row), setId, position: row.position })),
    );
  });
}

/** Saves only the scores or losses, and skips a row that was edited while it was being measured. */
export function saveMeasures(
  setId: string,
  field: 'scores' | 'losses',
  measured: Row[],
): Promise<void> {
  const byId = new Map(measured.map((row) => [row.id, row]));
  return changeRows(setId, [...byId.keys()], (row) => {
    const figures = byId.get(row.id)!;
    return fingerprint(figures) === fingerprint(row) ? { ...row, [field]: figures[field] } : row;
  });
}

export async function loadBuildPlan(id: string): Promise<StoredBuildPlan | null> {
  return (await db.tuningCourses.get(id)) ?? null;
}

export function saveBuildPlan(id: string, plan: BuildPlan): Promise<void> {
  return writing(async () => {
    const { length } = (await db.tuningSets.get(id)) ?? refuseDeleted();
    checkRowCount(length + plan.instructions.length);
    await db.tuningCourses.put({ ...plan, id });
    await db.tuningSets.update(id, { student: plan.student });
  });
}

export function deleteBuildPlan(id: string): Promise<void> {
  return db.tuningCourses.delete(id);
}

function writing<T>(work: () => Promise<T>): Promise<T> {
  return db.transaction('rw', db.tuningSets, db.tuningRows, db.tuningCourses, work);
}

function refuseDeleted(): never {
  throw new Fault('cancelled', 'This data set has been deleted. Start a new one.');
}

/** Copies a version's current thumb to the rows that came from it, in every data set. */
export function copyThumbToRows(traceId: string, stageId: string): Promise<void> {
  return changeCopies(traceId, stageId, async () => {
    const rating = await loadRating(traceId, stageId);
    return (row, text) => withThumb(row, text, rating ? rating.thumb === 'up' : null);
  });
}

/** Records in those rows that the user has chosen this version. */
export function copyChoiceToRows(traceId: string, stageId: string): Promise<void> {
  return changeCopies(traceId, stageId, async () => withChoice);
}

/** `prepare` runs inside the transaction, so that the later of two quick changes wins. */
async function changeCopies(
  traceId: string,
  stageId: string,
  prepare: () => Promise<(row: Row, text: string) => Row>,
): Promise<void> {
  if ((await db.tuningSets.count()) === 0) return;
  const [trace, reply] = await Promise.all([loadTrace(traceId), db.messages.get(traceId)]);
  const version = trace?.stages.find(({ id }) => id === stageId);
  if (!trace || !version || !reply?.parentId) return;
  const asked = trace.messages?.at(-1)?.content ?? (await db.messages.get(reply.parentId))?.text;
  const text = fullText(version).trim();
  await db.transaction('rw', db.tuningRows, db.ratings, async () => {
    const change = await prepare();
    await db.tuningRows
      .filter((row) => row.origin.kind === 'chat' && instructionOf(row) === asked)
      .modify((row) => void Object.assign(row, change(row, text)));
  });
}
