import manifest from '../../../../package.json' with { type: 'json' };
import { keyValues } from './attributes.ts';
import { spansOf, type TraceRecord } from './spans.ts';

export const SPANS_FILE = 'spans.otlp.json';

/**
 * One OTLP `ExportTraceServiceRequest` in JSON, on one line. It comes a trace at a time, as all the
 * traces together may not fit in memory.
 */
export async function* otlpPieces(
  records: AsyncIterable<TraceRecord> | Iterable<TraceRecord>,
  { withText }: { withText: boolean },
): AsyncGenerator<string> {
  const { name, version } = manifest;
  const attributes = keyValues({ 'service.name': name, 'service.version': version });
  const [resource, scope] = [{ attributes }, { name, version }].map((part) => JSON.stringify(part));
  yield `{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"scope":${scope},"spans":[`;
  let separator = '';
  for await (const record of records) {
    yield separator + JSON.stringify(spansOf(record, withText)).slice(1, -1);
    separator = ',';
  }
  yield ']}]}]}\n';
}
