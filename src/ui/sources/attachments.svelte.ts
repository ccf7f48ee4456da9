import { SvelteSet } from 'svelte/reactivity';
import { messageOf } from '../../engine/fault.ts';
import { countSources } from '../../store/sources/sources.ts';

/** A file that is being read into a conversation. If that fails, it stays until it is dismissed. */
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

const attachings = new SvelteSet<Attaching>();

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

/** Waits for the files being read. It gives false if one is refused, as a question may depend on it. */
export async function finishAttaching(conversationId: string): Promise<boolean> {
  dismissFaults(conversationId);
  if (attachingsOf(conversationId).length > 0) await queue;
  return attachingsOf(conversationId).every(({ fault }) => !fault);
}

/** Attaches pasted text. It gives false if the text was refused, or the user cancelled it. */
export async function attachText(conversationId: string, text: string): Promise<boolean> {
  const before = await countSources(conversationId);
  attach(conversationId, [new File([text], 'Pasted text.txt', { type: 'text/plain' })]);
  return (await finishAttaching(conversationId)) && (await countSources(conversationId)) > before;
}

function dismissFaults(conversationId: string): void {
  for (const each of attachingsOf(conversationId)) if (each.fault) each.dismiss();
}
