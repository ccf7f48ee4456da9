import type { UploadedFile } from '../../../lab/runs/uploads.ts';
import { navigate } from '../../shell/navigation.svelte.ts';

/** The prefix of a shared link's route. With no payload after it, the page opens a file. */
export const SHARED = 'shared-';

let chosen = $state.raw<UploadedFile | null>(null);

/** The last set-up file that was chosen, for the page that opens it. */
export function chosenSetup(): UploadedFile | null {
  return chosen;
}

export function openSetupFile([file]: UploadedFile[]): void {
  chosen = file;
  navigate('probes', SHARED);
}
