<!-- @component Saves a probe's results as one small file for a teacher. -->
<script lang="ts">
  import Send from '@lucide/svelte/icons/send';
  import { handInFile, MAX_NAME_CHARACTERS } from '../../../lab/probes/classroom/hand-in.ts';
  import type { Probe, ProbeResult } from '../../../lab/probes/probe.ts';
  import { slug } from '../../../lab/runs/export.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import { download } from '../../components/downloads.ts';
  import Labelled from '../../components/Labelled.svelte';
  import Modal from '../../components/Modal.svelte';
  import Note from '../../components/Note.svelte';
  import { formatCount } from '../../format.ts';
  import { fieldKeys } from '../../keys.ts';
  import { attempt } from '../../notices.svelte.ts';

  let { probe, results }: { probe: Probe; results: ProbeResult[] } = $props();

  let isOpen = $state(false);
  let student = $state('');

  const total = $derived(probe.items.length * probe.models.length);

  async function write(): Promise<void> {
    const file = handInFile({ student, savedAt: Date.now(), probe, results });
    // The run's id keeps a class's files apart in one folder, even with no names.
    await download(
      `${slug(`${student} ${titleOf(probe)}`)}-${slug(probe.id).slice(0, 4)}`,
      'json',
      [file],
    );
  }

  function save(): void {
    isOpen = false;
    void attempt('save your results', write());
  }
</script>

<button class="button small" aria-haspopup="dialog" onclick={() => (isOpen = true)}>
  <Send size={14} /> Hand in
</button>

{#if isOpen}
  <Modal title="Hand in your results" shape="narrow" onClose={() => (isOpen = false)}>
    <Labelled label="Your name" help="Optional. It marks your point on the class’s chart.">
      {#snippet children(control)}
        <input
          {...control}
          dir="auto"
          maxlength={MAX_NAME_CHARACTERS}
          bind:value={student}
          onkeydown={fieldKeys(save)}
        />
      {/snippet}
    </Labelled>
    <Note>
      This saves a file for you to pass on; nothing is sent. It holds the set-up, what the model
      wrote, your labels, and which weights ran on a CPU or a GPU.
    </Note>
    {#if results.length < total}
      <Note>
        {formatCount(results.length)} of {formatCount(total)} items are done, and they will count. If
        you hand in again later, none counts twice.
      </Note>
    {/if}
    <div class="button-row" style:justify-content="end">
      <button class="button primary" onclick={save}>Save the file</button>
    </div>
  </Modal>
{/if}
