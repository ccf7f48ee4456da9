import { Fault, messageOf } from '../../../engine/fault.ts';
import { checkBackup, writeBackup } from '../../../store/backup/backup.ts';
import { formatBytes } from '../../../store/bytes.ts';
import { saveFile } from '../../components/downloads.ts';
import type { Job } from '../job.svelte.ts';

/** Saves a backup and reads it back, so that nobody relies on one that would be refused. */
export function backUp(job: Job): Promise<void> {
  return job.run('The backup failed.', async (step) => {
    const file = await writeBackup(step('Backing up'));
    saveFile(file.name, file);
    await checkBackup(file, step('Checking the backup')).catch((error: unknown) => {
      const [cause] = messageOf(error).split(/(?<=\.) /);
      throw new Fault(
        'unexpected',
        `It holds your data, but could not be restored. ${cause} Keep the file, and erase nothing.`,
      );
    });
    return `${file.name} (${formatBytes(file.size)}) has been checked and sent to your downloads.`;
  });
}
