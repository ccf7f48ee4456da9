import { serve } from '../src/engine/hosts/spawn.ts';
import { shelfOf } from '../src/reflection/retrieval/shelf.ts';
import { loadShelf } from '../src/store/shelf/contents.ts';
import type { ShelfWorkerApi } from '../src/store/shelf/search.ts';

const api: ShelfWorkerApi = {
  async search(query, embed) {
    const embedder = embed ? { embed: (texts: string[]) => embed(texts) } : null;
    return shelfOf(await loadShelf(), async () => embedder).search(query);
  },
  covers: async (question) => shelfOf(await loadShelf(), async () => null).covers(question),
};

serve(api);
