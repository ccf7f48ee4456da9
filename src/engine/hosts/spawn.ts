import { transferHandlers } from 'comlink';
import { Fault, toFaultRecord, type FaultRecord } from '../fault.ts';

/** Comlink keeps only an error's message; this keeps a fault's code too. Call it on both sides. */
export function transferFaults(): void {
  const standard = transferHandlers.get('throw')!;
  transferHandlers.set('throw', {
    canHandle: standard.canHandle,
    serialize: (thrown) => [toFaultRecord((thrown as { value: unknown }).value), []],
    deserialize(record) {
      const { code, message } = record as FaultRecord;
      throw new Fault(code, message);
    },
  });
}
