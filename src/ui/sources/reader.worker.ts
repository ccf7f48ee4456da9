import { expose } from 'comlink';
import type { SourceDocument } from '../../formats/documents/document.ts';
import { readDocument, type ReadOptions } from '../../formats/documents/read.ts';
import { transferFaults } from '../../models/fault-transfer.ts';
import { badInput } from '../../engine/fault.ts';

const reader = {
  async read(file: File, onPage: ReadOptions['onPage']): Promise<SourceDocument> {
    const buffer = await file.arrayBuffer().catch((error: unknown) => {
      const message = `${file.name} could not be opened. If it is a folder, attach the files in it.`;
      throw badInput(message, error);
    });
    return readDocument(file.name, new Uint8Array(buffer), {
      onPage,
      loadCMap: async (name) => (await import('./cmaps.ts')).cMapNamed(name),
    });
  },
};

export type Reader = typeof reader;

transferFaults();
expose(reader);
