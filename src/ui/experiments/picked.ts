/** A file that the person chose, not yet read. */
export interface Picked {
  /** Its name, after the folders that lead to it if a folder was chosen. */
  path: string;
  file: Blob;
}

export function pickedFrom(files: FileList): Picked[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}
