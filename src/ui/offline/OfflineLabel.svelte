<script lang="ts">
  import CloudDownload from '@lucide/svelte/icons/cloud-download';
  import Plane from '@lucide/svelte/icons/plane';
  import { readiness } from './readiness.svelte.ts';

  let { size }: { size: number } = $props();
</script>

{#if readiness.verdict === 'Ready offline'}
  <Plane {size} color="var(--revision)" />
{:else}
  <CloudDownload {size} />
{/if}
{readiness.verdict}
