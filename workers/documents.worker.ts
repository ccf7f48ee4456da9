import { badInput } from '../src/engine/fault.ts';
import { serve } from '../src/engine/hosts/spawn.ts';
import type {
  ReadOptions,
  SourceDocument,
} from '../src/reflection/retrieval/documents/document.ts';
import { readDocument } from '../src/reflection/retrieval/documents/read.ts';

const reader = {
  async read(file: File, onPage: ReadOptions['onPage']): Promise<SourceDocument> {
    const buffer = await file.arrayBuffer().catch((error: unknown) => {
      const message = `${file.name} could not be opened. If it is a folder, attach the files in it.`;
      throw badInput(message, error);
    });
    return readDocument(file.name, new Uint8Array(buffer), {
      onPage,
      loadCMap: async (name) => (await import('./pdf-cmaps.ts')).cMapNamed(name),
    });
  },
};

serve(reader);
