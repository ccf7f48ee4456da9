import { createSubscriber } from 'svelte/reactivity';
import { isEmbedderStored } from '../../engine/hosts/browser/embedder-stored.ts';
import {
  embedderState,
  watchEmbedder,
  type EmbedderState,
} from '../../engine/hosts/browser/embedder.ts';
import { readNote, writeNote } from '../../store/models/device-notes.ts';

const DECLINED = 'search-model-declined';

let isStored = $state<boolean | null>(null);

const watch = createSubscriber((update) => {
  void embedder.look();
  return watchEmbedder(() => {
    // A load may begin while the page is being drawn, when no state may change.
    queueMicrotask(update);
    if (embedderState().status !== 'loading') void embedder.look();
  });
});

/** The embedder, for components. People know it as the search model. */
export const embedder = {
  get state(): EmbedderState {
    watch();
    return embedderState();
  },

  /** Null until the first look. */
  get isStored(): boolean | null {
    watch();
    return isStored;
  },

  /** Once the person has deleted it, it is fetched only when something needs it. */
  get isDeclined(): boolean {
    return readNote(DECLINED) !== null;
  },

  decline(): void {
    writeNote(DECLINED, true);
  },

  async look(): Promise<void> {
    isStored = await isEmbedderStored();
  },
};
