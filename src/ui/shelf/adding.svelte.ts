// Adds files to the shelf. The work goes on when the user leaves the screen.
import { badInput, messageOf } from '../../engine/fault.ts';
import { isEmbedderStored } from '../../engine/hosts/browser/embedder.ts';
import { sharedFilePath, type SharedFile } from '../../engine/hosts/mirror.ts';
import type { UploadedFile } from '../../lab/runs/uploads.ts';
import {
  isArchiveName,
  isDocumentPath,
  SHELF_ROOM,
} from '../../reflection/retrieval/documents/document.ts';
import { plural } from '../../reflection/text/words.ts';
import {
  copyArchive,
  linkArchive,
  storeArchive,
  type PickedHandle,
} from '../../store/shelf/archives.ts';
import { idOfDocument, listDocumentNames, openDocuments } from '../../store/shelf/documents.ts';
import { indexSource, openReader, prefetchEmbedder } from '../../store/sources/search.ts';
import { loadSource } from '../../store/sources/sources.ts';
import { pendingReplies } from '../chat/state.svelte.ts';

interface Progress {
  label: string;
  done: number;
  total: number;
}

/** Adds one file. `addDocument` reads it and keeps its text. */
type Task = [name: string, add: (addDocument: (file: File) => Promise<void>) => Promise<void>];

type Picker = (options: object) => Promise<PickedHandle[]>;

const pick = (globalThis as { showOpenFilePicker?: Picker }).showOpenFilePicker?.bind(globalThis);

/** Whether this browser can read an archive where it is, without a copy. */
export const canLink = pick !== undefined;

class Adding {
  progress = $state.raw<Progress | null>(null);
  /** The share of the documents that have their embeddings, while the rest get theirs. */
  indexed = $state<number | null>(null);
  faults = $state<string[]>([]);
  private controller = new AbortController();

  async pickArchives(): Promise<void> {
    const types = [{ description: 'Kiwix archives', accept: { 'application/x-zim': ['.zim'] } }];
    // Closing the picker rejects.
    const handles = await pick!({ multiple: true, types }).catch(() => []);
    await this.run(handles.map((handle) => [handle.name, () => linkArchive(handle)]));
  }

  addFiles(files: UploadedFile[]): Promise<void> {
    return this.run(
      files.map(({ path, file }) => [
        path,
        (addDocument) =>
          isArchiveName(path)
            ? copyArchive(
                file as File,
                this.counting(`Copying ${path}`, file.size),
                this.controller.signal,
              )
            : addDocument(new File([file as File], path)),
      ]),
    );
  }

  async addFolder(files: UploadedFile[]): Promise<void> {
    const documents = files.filter(({ path }) => isDocumentPath(path));
    if (documents.length === 0) {
      this.faults = ['That folder has no text, PDF, Word, Excel or HTML file. Choose another.'];
    } else if (documents.length > SHELF_ROOM.files) {
      this.faults = [
        `That folder has ${plural(documents.length, 'document')}, and the shelf holds ${plural(SHELF_ROOM.files, 'file')}. Choose a folder within it.`,
      ];
    } else await this.addFiles(documents);
  }

  /** Whole files are fetched, because the ranges that a look-up reads would tell the server what was asked. */
  download(files: SharedFile[]): Promise<void> {
    return this.run(
      files.map(({ name, bytes }, at) => [
        name,
        async (addDocument) => {
          const { signal } = this.controller;
          const response = await fetch(sharedFilePath(at), { signal }).catch(() => null);
          if (!response?.ok)
            throw badInput(`The server did not give ${name}. Check the connection, and try again.`);
          if (!isArchiveName(name)) return addDocument(new File([await response.blob()], name));
          return storeArchive(
            { name, size: bytes },
            response.body!,
            this.counting(`Downloading ${name}`, bytes),
            signal,
          );
        },
      ]),
    );
  }

  cancel(): void {
    this.controller.abort();
  }

  /** Embeds the documents that lack it. Until then, they are found by their words. */
  async index(): Promise<void> {
    if (this.indexed !== null || !(await isEmbedderStored())) return;
    const never = new AbortController().signal;
    const seen: string[] = [];
    try {
      for (let names; (names = await listDocumentNames()).some((name) => !seen.includes(name));) {
        for (const [at, name] of names.entries()) {
          seen.push(name);
          const source = await loadSource(idOfDocument(name));
          if (!source || source.vectors) continue;
          const onShare = (share: number): void =>
            void (this.indexed = (at + share) / names.length);
          await indexSource(source, onShare, never, () => pendingReplies.size > 0);
        }
      }
    } catch {
      // The search model's state shows its failure.
    }
    this.indexed = null;
  }

  private counting(label: string, total: number): (done: number) => void {
    return (done) => (this.progress = { label, done, total });
  }

  /** A file that is refused does not stop the others. */
  private async run(tasks: Task[]): Promise<void> {
    if (this.progress || tasks.length === 0) return;
    const { signal } = (this.controller = new AbortController());
    const reader = openReader(signal);
    let keep: Awaited<ReturnType<typeof openDocuments>> | undefined;
    const addDocument = async (file: File): Promise<void> => {
      const document = await reader.read(file, () => {});
      await (keep ??= await openDocuments())(document);
      if (document.warning) this.faults.push(`${file.name}: ${document.warning}`);
    };
    this.faults = [];
    for (const [done, [name, add]] of tasks.entries()) {
      if (signal.aborted) break;
      this.progress = { label: `Reading ${name}`, done, total: tasks.length };
      await add(addDocument).catch(
        (error: unknown) => signal.aborted || this.faults.push(messageOf(error)),
      );
    }
    reader.end();
    this.progress = null;
    void prefetchEmbedder().then(() => this.index());
  }
}

export const adding = new Adding();
