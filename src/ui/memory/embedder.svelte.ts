import { createSubscriber } from 'svelte/reactivity';
import {
  embedderState,
  isEmbedderStored,
  watchEmbedder,
  type EmbedderState,
} from '../../engine/hosts/browser/embedder.ts';
import { readNote, writeNote } from '../../engine/hosts/browser/notes.ts';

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

/** The reactive state of the embedder, which the UI calls the search model. */
export const embedder = {
  get state(): EmbedderState {
    watch();
    return embedderState();
  },

  /** This is null until storage has been checked. */
  get isStored(): boolean | null {
    watch();
    return isStored;
  },

  /** Once the user has deleted it, it is fetched only when something needs it. */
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
