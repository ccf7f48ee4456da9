export const FAULT_CODES = [
  'bad-input',
  'unknown-model',
  'unsupported-model',
  'download-refused',
  'download-broken',
  'storage-full',
  'cancelled',
  'context-overflow',
  'bad-logits',
  'engine-died',
  'server-unreachable',
  'server-refused',
  /** An outside server cannot do what was asked of it, however often it is asked. */
  'server-lacks',
  /** The person or another tab took the model away; nothing is wrong with it. */
  'unloaded',
  'unexpected',
] as const;
export type FaultCode = (typeof FAULT_CODES)[number];

/** A fault as plain data, fit to store or to send between threads. */
export interface FaultRecord {
  code: FaultCode;
  message: string;
}

/** An error whose message is written for the person: it names the cause and the next step. */
export class Fault extends Error {
  override readonly name = 'Fault';
  readonly code: FaultCode;

  constructor(code: FaultCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function badInput(message: string, cause?: unknown): Fault {
  return new Fault('bad-input', message, { cause });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The start of a runtime's or a driver's message, short enough to quote in our own. */
export function briefly(message: string, maxLength = 200): string {
  return message.split('\n')[0].slice(0, maxLength);
}

/** Whether the engine that threw this can no longer be trusted. */
export function breaksEngine(error: unknown): error is Fault {
  return error instanceof Fault && (error.code === 'engine-died' || error.code === 'bad-logits');
}

export function toFaultRecord(error: unknown): FaultRecord {
  return { code: error instanceof Fault ? error.code : 'unexpected', message: messageOf(error) };
}

/** Resolves to null if the work does not fit the model's context window. */
export function unlessTooLong<T>(work: Promise<T>): Promise<T | null> {
  return work.catch((error: unknown) => {
    if (error instanceof Fault && error.code === 'context-overflow') return null;
    throw error;
  });
}
