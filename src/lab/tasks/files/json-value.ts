import { printParseErrorCode, visit } from 'jsonc-parser';
import { badInput } from '../../../engine/fault.ts';
import { checkCount, LIMITS } from './table.ts';

/** Where and why a text is not JSON. */
export class JsonError extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

export interface JsonDocument {
  value: unknown;
  /** For each list at the top or just below it, the line on which each element starts. */
  lines: Map<unknown[], number[]>;
}

/** JSON.parse gives no line numbers, rounds long integers, and cannot be stopped at a limit. */
export function parseJson(name: string, text: string, firstLine = 1): JsonDocument {
  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  const lines = new Map<unknown[], number[]>();
  let key = '';

  function add(value: unknown, line: number): void {
    const parent = open[open.length - 1];
    if (!Array.isArray(parent)) parent[key] = value;
    else checkCount(name, 'rows', parent.push(value));
    lines.get(parent as unknown[])?.push(firstLine + line);
  }

  function begin(container: unknown[] | Record<string, unknown>, line: number): void {
    if (open.length > LIMITS.depth) {
      const where = `${name}, line ${firstLine + line}`;
      throw badInput(`${where}: values nest more than ${LIMITS.depth} deep. Flatten them.`);
    }
    add(container, line);
    if (Array.isArray(container) && open.length <= 2) lines.set(container, []);
    open.push(container);
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin(Object.create(null), line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (property) => void (key = property),
      onLiteralValue(value, offset, length, line) {
        const isRounded = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
        add(isRounded ? text.slice(offset, offset + length) : value, line);
      },
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        const message = `This is not valid JSON: ${cause.toLowerCase()} at column ${column + 1}.`;
        throw new JsonError(message, firstLine + line);
      },
    },
    { allowTrailingComma: true },
  );
  return { value: root[0], lines };
}
