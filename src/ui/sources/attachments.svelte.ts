import { SvelteSet } from 'svelte/reactivity';
import { messageOf } from '../../engine/fault.ts';

/** One file on its way into a conversation. It stays, with its fault, until that is dismissed. */
export class Attaching {
  readonly conversationId: string;
  readonly file: File;
  readonly stopper = new AbortController();
  progress = $state('');
  fault = $state('');

  constructor(conversationId: string, file: File) {
    this.conversationId = conversationId;
    this.file = file;
  }

  dismiss(): void {
    this.stopper.abort();
    attachings.delete(this);
  }
}

export const attachings = new SvelteSet<Attaching>();

let queue = Promise.resolve();

export function attachingsOf(conversationId: string): Attaching[] {
  return [...attachings].filter((each) => each.conversationId === conversationId);
}

export function attach(conversationId: string, files: Iterable<File>): void {
  dismissFaults(conversationId);
  for (const file of files) {
    const attaching = new Attaching(conversationId, file);
    attachings.add(attaching);
    queue = queue
      .then(async () => (await import('./store-file.ts')).storeFile(attaching))
      .then(
        () => void attachings.delete(attaching),
        (error: unknown) => void (attaching.fault = messageOf(error)),
      );
  }
}

/** Waits for the files being read. False if one is refused, as a question may depend on it. */
export async function finishAttaching(conversationId: string): Promise<boolean> {
  dismissFaults(conversationId);
  if (attachingsOf(conversationId).length > 0) await queue;
  return attachingsOf(conversationId).every(({ fault }) => !fault);
}

function dismissFaults(conversationId: string): void {
  for (const each of attachingsOf(conversationId)) if (each.fault) each.dismiss();
}
