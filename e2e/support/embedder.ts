import { fetchEmbedder } from '../../src/engine/hosts/node/embedder.ts';
import { EMBEDDER, EMBEDDER_FILES } from '../../src/engine/external/embeddings/spec.ts';
import type { MockHub } from '../../src/engine/testing/mock-hub.ts';

/** Puts the real embedder on a hub of tiny models. The first call on a machine downloads it. */
export async function serveEmbedder(hub: MockHub) {
  const folder = await fetchEmbedder();
  const files: MockHub['repositories'][string] = {};
  for (const name of EMBEDDER_FILES) {
    const file = (await folder.open(name))!;
    files[name] = await file.read(0, file.size);
  }
  hub.repositories[EMBEDDER.id] = files;
}
