import { Fault } from '../../engine/fault.ts';
import type { BuildPlan } from '../../lab/tuning/build.ts';
import { checkRowCount, fingerprint, withChatThumbs, type Row } from '../../lab/tuning/row.ts';
import { db, type StoredBuildPlan, type TuningSet } from '../database.ts';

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
 * Resolves with how many were new. A row that is there already keeps its edits, or stays dropped,
 * and takes the thumbs that its chat has now.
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

/** Takes only the figures, and none for a row that was edited while it was being measured. */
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

export function saveBuildPlan(id: string, course: BuildPlan): Promise<void> {
  return writing(async () => {
    const { length } = (await db.tuningSets.get(id)) ?? refuseDeleted();
    checkRowCount(length + course.instructions.length);
    await db.tuningCourses.put({ ...course, id });
    await db.tuningSets.update(id, { student: course.student });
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
