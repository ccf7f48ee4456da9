import type { UploadedFile } from '../../../lab/runs/uploads.ts';
import { navigate } from '../../shell/navigation.svelte.ts';

/** Begins the end of a shared link. With nothing after it, the page takes a file. */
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
