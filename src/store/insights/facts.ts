import { factsOf, type StageOutline, type TraceFacts } from '../../lab/insights/facts.ts';
import { db, type StageRow } from '../database.ts';
import { packedLength } from '../token-packing.ts';
import { liveTraceIds } from '../traces.ts';

/** Traces per transaction. Between batches the page can draw and other tabs can write. */
const BATCH = 250;

/** Derives the facts of these chat replies. A reply that has been deleted meanwhile gets none. */
export function deriveFacts(ids: string[]): Promise<void> {
  return db.transaction('rw', db.traces, db.stages, db.traceFacts, async () => {
    const headers = (await db.traces.bulkGet(ids)).filter((header) => header !== undefined);
    const facts = headers.map(async (header): Promise<TraceFacts> => {
      const rows = await db.stages.where('traceId').equals(header.id).toArray();
      return factsOf({ ...header, stages: rows.map(outlineOf) });
    });
    await db.traceFacts.bulkPut(await Promise.all(facts));
  });
}

/** Derives the facts that are missing after a migration, an import or a closed tab. */
export async function deriveMissingFacts(
  replyIds: string[],
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  const known = new Set(await db.traceFacts.toCollection().primaryKeys());
  const live = await liveTraceIds();
  const missing = replyIds.filter((id) => !known.has(id) && !live.has(id));
  for (let done = 0; done < missing.length; done += BATCH) {
    if (missing.length > BATCH) onProgress?.(done, missing.length);
    await deriveFacts(missing.slice(done, done + BATCH));
  }
}

function outlineOf({ traceId, position, packedTokens, ...stage }: StageRow): StageOutline {
  return { ...stage, written: stage.model ? packedLength(packedTokens) - stage.leadLength : 0 };
}
