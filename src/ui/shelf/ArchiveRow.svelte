<!-- @component One archive of the shelf, which says so if its file cannot be read. -->
<script lang="ts">
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { messageOf } from '../../engine/fault.ts';
  import { openArchive } from '../../reflection/retrieval/zim/archive.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { requestAccess, toArchive, type StoredArchive } from '../../store/shelf/archives.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import IconButton from '../components/IconButton.svelte';

  let { archive, onRemove }: { archive: StoredArchive; onRemove: () => void } = $props();

  const { name, title, date, bytes, licence, handle } = $derived(archive);
  const facts = $derived([
    name,
    formatBytes(bytes),
    date,
    licence,
    handle ? 'read where it is' : 'a copy in this browser',
  ]);
  let fault = $state('');

  async function check(): Promise<void> {
    fault = await openArchive(toArchive(archive)).then(() => '', messageOf);
  }

  $effect(() => void check());
</script>

<div class="hstack">
  <div class="grow">
    <strong dir="auto">{title}</strong>
    <p class="text-sm muted">{facts.filter(Boolean).join(' · ')}</p>
  </div>
  <IconButton icon={Trash2} label="Remove {name}" onclick={onRemove} />
</div>
{#if fault}
  <FaultCard message={fault}>
    <button class="button small" onclick={() => requestAccess([archive]).then(check)}>
      Try again
    </button>
  </FaultCard>
{/if}

<style>
  .grow {
    min-width: 0;
    overflow-wrap: anywhere;
  }

  p {
    margin: 0;
  }
</style>
