import { checkSize, type SourceFile } from '../tasks/files/table.ts';
import { badInput } from '../../engine/fault.ts';

/** A file that the user chose. It has not been read yet. */
export interface UploadedFile {
  /** The file's name, or its relative path if a folder was chosen. */
  path: string;
  file: Blob;
}

/** Where a user's own questions come from: uploaded files, or a data set on the hub. */
export type UploadSource =
  | { files: UploadedFile[]; reference: UploadedFile | null }
  | { dataSet: string; config?: string; split?: string };

/** The `--file` value and options with which the command line would read an upload the same way. */
export interface FileOptions {
  file: string;
  words: string[];
}

export function readUploads(files: UploadedFile[]): Promise<SourceFile[]> {
  for (const { path, file } of files) checkSize(path, file.size);
  return Promise.all(
    files.map(async ({ path, file }) => {
      const buffer = await file.arrayBuffer().catch((error: unknown) => {
        throw badInput(`${path} is a folder, or has changed since. Choose the file again.`, error);
      });
      return { name: path, bytes: new Uint8Array(buffer) };
    }),
  );
}
