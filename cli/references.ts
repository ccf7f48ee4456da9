// The shelf of a command: the archives, documents and folders that --reference names.
import { closeSync, openSync, readSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Option } from 'commander';
import { checksum } from '../src/engine/checksum.ts';
import { badInput, Fault, messageOf } from '../src/engine/fault.ts';
import type { LocalFile } from '../src/engine/files/folder.ts';
import type { Embedder } from '../src/engine/model.ts';
import {
  checkRoom,
  isArchiveName,
  isDocumentPath,
  SHELF_ROOM,
  type SourceDocument,
} from '../src/reflection/retrieval/documents/document.ts';
import { shelfInMemory } from '../src/reflection/retrieval/lookup.ts';
import type { Shelf } from '../src/reflection/retrieval/shelf.ts';
import { describeArchive, type Archive } from '../src/reflection/retrieval/zim/archive.ts';
import { embedderOrNull, readSource } from './ask-input.ts';
import { printLine } from './terminal.ts';

/** A file of the shelf. `id` changes with its content. */
export interface Reference {
  name: string;
  path: string;
  id: string;
  bytes: number;
}

export interface References {
  files: Reference[];
  /** Undefined where none was named. */
  shelf?: Shelf;
}

export function referenceOption(description = 'to look doubtful facts up in'): Option {
  return new Option(
    '--reference <file>',
    `a .zim archive, a document or a folder ${description}; repeatable`,
  ).argParser((path, paths: string[] = []) => [...paths, path]);
}

export async function readReferences(paths: string[] = []): Promise<References> {
  const [files, documents, archives] = [[] as Reference[], [] as SourceDocument[], [] as Archive[]];

  async function add(path: string, name: string): Promise<void> {
    if (files.some((file) => file.path === resolve(path))) return;
    const open: Archive['open'] = () => openOnDisk(path);
    const file = await open();
    if (!file) throw badInput(`${path} cannot be read: there is no such file. Check the path.`);
    const listed = { name, path: resolve(path), bytes: file.size };
    if (isArchiveName(name)) {
      archives.push({ ...(await describeArchive(name, file)), open });
      files.push({ ...listed, id: archives.at(-1)!.uuid });
    } else {
      documents.push(await readSource(path, name));
      files.push({ ...listed, id: checksum(JSON.stringify(documents.at(-1)!.passages)) });
    }
  }
  const checkLast = (before: number): void => {
    if (documents.length > before)
      checkRoom(documents[before], documents.slice(0, before), SHELF_ROOM);
  };

  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => null))?.isDirectory();
    const before = files.length;
    for (const inner of isFolder ? await readableIn(path) : ['']) {
      const count = documents.length;
      await add(
        join(path, inner),
        join(basename(resolve(path)), inner).replaceAll('\\', '/'),
      ).catch((error: unknown) => {
        // One scan among a thousand files should not stop the rest from being used.
        if (!isFolder || !(error instanceof Fault)) throw error;
        printLine(`Left out: ${error.message}`);
      });
      checkLast(count);
    }
    if (isFolder && files.length === before) {
      throw badInput(
        `${path} has no text, PDF, Word, Excel, HTML or .zim file that can be read. Name another folder.`,
      );
    }
  }
  if (files.length === 0) return { files };
  let embedder: Promise<Embedder | null> | undefined;
  return {
    files,
    shelf: shelfInMemory(documents, archives, () => (embedder ??= embedderOrNull())),
  };
}

async function readableIn(folder: string): Promise<string[]> {
  const paths = await readdir(folder, { recursive: true }).catch((error: unknown) => {
    throw badInput(`${folder} cannot be read: ${messageOf(error)}. Check the path.`, error);
  });
  return paths.filter((path) => isDocumentPath(path) || isArchiveName(path)).sort();
}

/** A look-up makes hundreds of small reads, which are slow through Node's thread pool. */
export async function openOnDisk(path: string): Promise<LocalFile | null> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) return null;
  return {
    size: stats.size,
    async read(offset, length) {
      const [file, bytes] = [openSync(path, 'r'), new Uint8Array(length)];
      try {
        return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
      } finally {
        closeSync(file);
      }
    },
  };
}
