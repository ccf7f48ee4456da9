import { SvelteSet } from 'svelte/reactivity';
import { Fault, messageOf } from '../../engine/fault.ts';
import { addSource, countSources } from '../../store/sources/sources.ts';
import { reportFailure } from '../notices.svelte.ts';

/** A file that is being read into a conversation. If that fails, it stays until it is dismissed. */
class PendingAttachment {
  readonly conversationId: string;
  readonly file: File;
  private readonly controller = new AbortController();
  progress = $state('');
  fault = $state('');

  constructor(conversationId: string, file: File) {
    this.conversationId = conversationId;
    this.file = file;
  }

  async store(): Promise<void> {
    const { readSource, prefetchEmbedder } = await import('../../store/sources/search.ts');
    const document = await readSource(
      this.file,
      (done, total) => (this.progress = `page ${done} of ${total}`),
      this.controller.signal,
    );
    if (!document) return;
    await addSource(this.conversationId, document).then(
      () => void prefetchEmbedder(),
      (error: unknown) => {
        if (error instanceof Fault) throw error;
        reportFailure(`keep ${this.file.name}`, error);
      },
    );
  }

  dismiss(): void {
    this.controller.abort();
    attachments.delete(this);
  }
}

const attachments = new SvelteSet<PendingAttachment>();

let queue = Promise.resolve();

export function pendingAttachmentsOf(conversationId: string): PendingAttachment[] {
  return [...attachments].filter((each) => each.conversationId === conversationId);
}

export function attach(conversationId: string, files: Iterable<File>): void {
  dismissFaults(conversationId);
  for (const file of files) {
    const attachment = new PendingAttachment(conversationId, file);
    attachments.add(attachment);
    queue = queue
      .then(() => attachment.store())
      .then(
        () => void attachments.delete(attachment),
        (error: unknown) => void (attachment.fault = messageOf(error)),
      );
  }
}

/** Waits for the files being read. It gives false if one is refused, as a question may depend on it. */
export async function finishAttaching(conversationId: string): Promise<boolean> {
  dismissFaults(conversationId);
  if (pendingAttachmentsOf(conversationId).length > 0) await queue;
  return pendingAttachmentsOf(conversationId).every(({ fault }) => !fault);
}

/** Attaches pasted text. It gives false if the text was refused, or the user cancelled it. */
export async function attachText(conversationId: string, text: string): Promise<boolean> {
  const before = await countSources(conversationId);
  attach(conversationId, [new File([text], 'Pasted text.txt', { type: 'text/plain' })]);
  return (await finishAttaching(conversationId)) && (await countSources(conversationId)) > before;
}

function dismissFaults(conversationId: string): void {
  for (const each of pendingAttachmentsOf(conversationId)) if (each.fault) each.dismiss();
}
