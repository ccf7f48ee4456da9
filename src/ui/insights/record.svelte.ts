import { loadChatRecord, touchChatRecord, type ChatRecord } from '../../store/insights/replies.ts';
import { watch } from '../../store/database.ts';
import { reportFailure } from '../notices.svelte.ts';

/** Every reply of chat, kept fresh for as long as the calling component lives. */
export class LiveRecord {
  current = $state.raw<ChatRecord>();
  /** While many replies are read for the first time. */
  progress = $state.raw<{ done: number; total: number } | null>(null);
  private isLoading = false;
  private isStale = false;

  constructor() {
    $effect(() => watch(touchChatRecord, () => void this.reload(), report));
  }

  /** One load at a time: what changes during it brings one more. */
  async reload(): Promise<void> {
    this.isStale = true;
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      while (this.isStale) {
        this.isStale = false;
        this.current = await loadChatRecord((done, total) => (this.progress = { done, total }));
      }
    } catch (error) {
      report(error);
    } finally {
      [this.isLoading, this.progress] = [false, null];
    }
  }
}

function report(error: unknown): void {
  reportFailure('read your replies', error);
}
