<script lang="ts">
  import { formatCount } from '../format.ts';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import { provideDrillDown, type DrillDown } from './drill-down.ts';
  import Overview from './Overview.svelte';
  import { LiveRecord } from './record.svelte.ts';
  import TracesDialog from './TracesDialog.svelte';

  let { item }: { item: string | null } = $props();

  const record = new LiveRecord();
  let opening = $state.raw<DrillDown | null>(null);
  provideDrillDown((wanted) => (opening = wanted));
</script>

<Page title="Insights" wide>
  {#if record.current}
    <Overview record={record.current} section={item} onChanged={() => record.reload()} />
  {:else if record.progress}
    <Note>
      Reading {formatCount(record.progress.total)} replies for the first time. Later visits are quick.
    </Note>
    <Meter label="Replies read" {...record.progress} />
  {/if}
</Page>

{#if opening && record.current}
  <TracesDialog {opening} messages={record.current.messages} onClose={() => (opening = null)} />
{/if}
