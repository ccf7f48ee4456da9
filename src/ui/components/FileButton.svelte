<script lang="ts" module>
  import type { UploadedFile } from '../../lab/runs/uploads.ts';

  export function uploadedFiles(files: FileList): UploadedFile[] {
    return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  }
</script>

<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import FolderOpen from '@lucide/svelte/icons/folder-open';

  interface Props {
    label: string;
    takes: 'file' | 'files' | 'folder';
    disabled?: boolean;
    quiet?: boolean;
    onPick: (files: UploadedFile[]) => void;
  }

  let { label, takes, disabled, quiet, onPick }: Props = $props();
  let input: HTMLInputElement;

  function onchange(): void {
    const files = uploadedFiles(input.files!);
    // Without this reset, choosing the same file again after fixing it would raise no event.
    input.value = '';
    if (files.length > 0) onPick(files);
  }
</script>

<button type="button" class={['button', { quiet }]} {disabled} onclick={() => input.click()}>
  {#if takes === 'folder'}<FolderOpen size={16} />{:else}<FileUp size={16} />{/if}
  {label}
</button>
<input
  bind:this={input}
  type="file"
  hidden
  multiple={takes === 'files'}
  webkitdirectory={takes === 'folder'}
  {onchange}
/>
