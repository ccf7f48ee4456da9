import { checkSize, type SourceFile } from '../tasks/files/table.ts';
import { badInput } from '../../engine/fault.ts';

/** A file that the person chose, not yet read. */
export interface Picked {
  /** Its name, after the folders that lead to it if a folder was chosen. */
  path: string;
  file: Blob;
}

export function pickedFrom(files: FileList): Picked[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

export function readAll(files: Picked[]): Promise<SourceFile[]> {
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

export type UploadSource =
  | { files: Picked[]; reference: Picked | null }
  | { dataSet: string; config?: string; split?: string };

/** How the command line would read a file of questions as the set-up form did. */
export interface FileOptions {
  file: string;
  words: string[];
}
