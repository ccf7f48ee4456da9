import type { StoredModel } from '../../../engine/hosts/browser/stored-models.ts';
import { isFolderId, isMlcBuild, type Verdict } from '../../../engine/spec.ts';
import { formatBytes } from '../../format.ts';

export interface Outcome {
  text: string;
  isBad: boolean;
}

const MAX_FILES_NAMED = 3;

export function describeState({ state, download, base, spec, hashesChecked }: StoredModel): string {
  if (state === 'damaged') return 'Damaged';
  if (state === 'ready') {
    if (isFolderId(spec.id)) return 'Ready';
    return `Ready, ${hashesChecked ? '' : 'but not '}checked against the hub’s hashes`;
  }
  if (download && download.done < download.total) {
    const percent = Math.floor((100 * download.done) / download.total);
    return `Incomplete: ${formatBytes(download.done)} of ${formatBytes(download.total)} (${percent}%)`;
  }
  return base ? 'Its base is not on this device' : 'Incomplete';
}

export function describeVerdict(
  { damaged, unchecked }: Verdict,
  { spec }: Pick<StoredModel, 'spec'>,
): Outcome {
  if (damaged.length > 0) {
    const remedy = `${isMlcBuild(spec.id) ? 'Resume' : 'Repair'} replaces what is damaged.`;
    return { text: `Damaged or missing: ${nameFiles(damaged)}. ${remedy}`, isBad: true };
  }
  const text =
    unchecked.length > 0
      ? `No damage was found, but an earlier version kept no hash of ${nameFiles(unchecked)}.`
      : 'Every file is intact.';
  return { text, isBad: false };
}

function nameFiles(files: string[]): string {
  const more = files.length - MAX_FILES_NAMED;
  return files.slice(0, MAX_FILES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
