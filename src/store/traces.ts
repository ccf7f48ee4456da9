import type { TraceEvent } from '../reflection/session.ts';
import { closeInterrupted, type Stage, type Trace } from '../reflection/trace.ts';
import { db, type StageRow } from './database.ts';
import { packTokens, unpackTokens } from './token-packing.ts';

const FOLLOW_MS = 1000;

/** Saves one stage, and what the trace knows so far. Both may go on changing meanwhile. */
export function saveStage(trace: Trace, stage: Stage): Promise<void> {
  return save(trace, [stage]);
}

export function saveTrace(trace: Trace): Promise<void> {
  return save(trace, trace.stages);
}

/** A trace that was left running is returned as stopped, unless some tab is still writing it. */
export async function loadTrace(id: string): Promise<Trace | null> {
  return (await inspect(id)).trace;
}

/** Reports a trace now, and again each second while a tab writes it. Null means that it is gone. */
export async function followTrace(
  id: string,
  listener: (trace: Trace | null) => void,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    const { trace, writing } = await inspect(id);
    if (signal.aborted) return;
    if (trace || !writing) listener(trace);
    if (trace?.outcome || !writing) return;
    await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
  }
}

/** Tells every tab that this trace is being written. The browser withdraws that if the tab dies. */
export async function whileWriting<T>(id: string, work: () => Promise<T>): Promise<T> {
  return navigator.locks.request(lockName(id), work);
}

/** Deletes traces with their stages, ratings and judgements. */
export function deleteTraces(ids: string[]): Promise<void> {
  return db.transaction(
    'rw',
    [db.traces, db.stages, db.ratings, db.judgements, db.traceFacts],
    async () => {
      await db.traces.bulkDelete(ids);
      await db.traceFacts.bulkDelete(ids);
      await db.judgements.bulkDelete(ids);
      await db.stages.where('traceId').anyOf(ids).delete();
      await db.ratings.where('traceId').anyOf(ids).delete();
    },
  );
}

async function save({ stages, ...header }: Trace, changed: Stage[]): Promise<void> {
  const traceRow = structuredClone(header);
  const stageRows = changed.map(({ lead, tokens, ...fields }) => ({
    ...fields,
    traceId: header.id,
    position: stages.findIndex(({ id }) => id === fields.id),
    leadLength: lead.length,
    packedTokens: packTokens([...lead, ...tokens]),
  }));
  await db.transaction('rw', db.traces, db.stages, async () => {
    await db.traces.put(traceRow);
    await db.stages.bulkPut(stageRows);
  });
}

// Under the lock, a writer cannot finish between the read and the decision that it was interrupted.
async function inspect(id: string): Promise<{ trace: Trace | null; writing: boolean }> {
  const options = { mode: 'shared', ifAvailable: true } as const;
  return navigator.locks.request(lockName(id), options, async (lock) => {
    const trace = await read(id);
    return { trace: lock && trace ? closeInterrupted(trace) : trace, writing: !lock };
  });
}

async function read(id: string): Promise<Trace | null> {
  const [header, rows] = await db.transaction('r', db.traces, db.stages, () =>
    Promise.all([db.traces.get(id), db.stages.where('traceId').equals(id).toArray()]),
  );
  return header ? { ...header, stages: rows.map(toStage) } : null;
}

function toStage({ traceId, position, leadLength, packedTokens, ...fields }: StageRow): Stage {
  const tokens = unpackTokens(packedTokens);
  return { ...fields, lead: tokens.slice(0, leadLength), tokens: tokens.slice(leadLength) };
}

/**
 * The ids of the traces that some tab is writing. A reader holds the same lock, but in shared mode.
 */
export async function liveTraceIds(): Promise<Set<string>> {
  const { held = [] } = await navigator.locks.query();
  const prefix = lockName('');
  return new Set(
    held.flatMap(({ name, mode }) =>
      mode === 'exclusive' && name?.startsWith(prefix) ? name.slice(prefix.length) : [],
    ),
  );
}

export async function isAnyTraceLive(): Promise<boolean> {
  return (await liveTraceIds()).size > 0;
}

function lockName(id: string): string {
  return `second-thought:trace:${id}`;
}

const STREAMING_SAVE_MS = 1000;

/** Calls `save` when a stage begins or ends, and about once a second while it streams. */
export function autosave(save: (event: TraceEvent) => void): (event: TraceEvent) => void {
  let savedAt = 0;
  return (event) => {
    if (event.type === 'token' && Date.now() - savedAt < STREAMING_SAVE_MS) return;
    savedAt = Date.now();
    save(event);
  };
}

export async function isTraceStored(id: string): Promise<boolean> {
  return (await db.traces.where('id').equals(id).count()) > 0;
}
