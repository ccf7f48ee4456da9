<script lang="ts">
  import type { ClassFile } from '../../../lab/probes/classroom/hand-in.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import { removeClassFiles } from '../../../store/runs/probes.ts';
  import Modal from '../../components/Modal.svelte';
  import { attempt } from '../../notices.svelte.ts';

  let { files }: { files: ClassFile[] } = $props();

  let isAsking = $state(false);
  const what = $derived(plural(files.length, 'file'));

  function remove(): void {
    isAsking = false;
    void attempt(`remove ${what}`, removeClassFiles(files));
  }
</script>

<button class="button small" aria-haspopup="dialog" onclick={() => (isAsking = true)}>
  Remove {what}
</button>

{#if isAsking}
  <Modal title="Remove {what}?" shape="narrow" onClose={() => (isAsking = false)}>
    <span>This browser forgets its copies. The files that you added stay where they are.</span>
    <div class="button-row" style:justify-content="end">
      <button class="button" onclick={() => (isAsking = false)}>Cancel</button>
      <button class="button primary" onclick={remove}>Remove</button>
    </div>
  </Modal>
{/if}
