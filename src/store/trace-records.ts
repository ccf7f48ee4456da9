import type { TraceRecord } from '../lab/insights/otel/spans.ts';
import { db } from './database.ts';
import { loadTrace } from './traces.ts';

/** Each finished trace with its thumbs and its judgement, read only when it is asked for. */
export async function* traceRecords(ids: string[]): AsyncGenerator<TraceRecord> {
  for (const id of ids) {
    const [trace, message, ratings, judgement] = await Promise.all([
      loadTrace(id),
      db.messages.get(id),
      db.ratings.where('traceId').equals(id).toArray(),
      db.judgements.get(id),
    ]);
    if (trace?.outcome)
      yield { trace, conversationId: message?.conversationId, ratings, judgement };
  }
}
