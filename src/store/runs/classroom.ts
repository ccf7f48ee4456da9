import type { ClassFile } from '../../lab/probes/classroom/hand-in.ts';
import { db } from '../database.ts';

export function loadClassFiles(): Promise<ClassFile[]> {
  return db.classFiles.toArray();
}

/** Saves all or none. Returns those that it left out, because their like is here already. */
export function addClassFiles(files: ClassFile[]): Promise<ClassFile[]> {
  return db.transaction('rw', db.classFiles, async () => {
    const known = new Set(await db.classFiles.toCollection().primaryKeys());
    const repeats: ClassFile[] = [];
    for (const file of files) {
      if (known.has(file.id)) repeats.push(file);
      else known.add(await db.classFiles.add(file));
    }
    return repeats;
  });
}

export function removeClassFiles(files: Pick<ClassFile, 'id'>[]): Promise<void> {
  return db.classFiles.bulkDelete(files.map(({ id }) => id));
}
