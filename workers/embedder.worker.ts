import {
  EMBEDDER,
  EMBEDDER_FOLDER,
  type EmbedderWorkerApi,
} from '../src/engine/external/embeddings/spec.ts';
import { emit, serve } from '../src/engine/hosts/spawn.ts';
import type { Embedder } from '../src/engine/model.ts';
import { configureRuntime } from '../src/engine/hosts/browser/worker/onnx-runtime.ts';
import { OpfsFolder } from '../src/engine/hosts/browser/worker/opfs-folder.ts';
import { installEmbedder } from '../src/engine/external/embeddings/install.ts';
import { openEmbedder } from '../src/engine/external/embeddings/open.ts';
import { hubRepository } from '../src/engine/files/repository.ts';

// Its matrices are small, and a generator may be at work beside it.
const MAX_THREADS = 4;

let open: () => Promise<Embedder>;
/** Opened at the first text, since the files are also fetched just to be there offline. */
let opened: Promise<Embedder> | undefined;

const api: EmbedderWorkerApi = {
  load: (hubUrl) =>
    OpfsFolder.exclusively(EMBEDDER_FOLDER, async () => {
      const folder = await OpfsFolder.open(EMBEDDER_FOLDER);
      await installEmbedder(hubRepository({ ...EMBEDDER, hubUrl }, folder), folder, emit);
      configureRuntime(folder, { mostThreads: MAX_THREADS });
      open = () => openEmbedder(folder, 'wasm');
    }),
  embed: async (texts) => (await (opened ??= open())).embed(texts),
};

serve(api);
