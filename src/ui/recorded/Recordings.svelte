<script lang="ts">
  import { messageOf } from '../../engine/fault.ts';
  import Bubble from '../components/Bubble.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import Reply from '../components/trace/Reply.svelte';
  import { generator } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import TopBar from '../shell/TopBar.svelte';
  import { loadRecordings } from './load.ts';
  import RecordedLabel from './RecordedLabel.svelte';

  let { item }: { item: string | null } = $props();

  const loading = loadRecordings();
  /** The version picked in each recording, by trace id. */
  const chosen = $state<Record<string, string>>({});
</script>

<TopBar title="Recorded replies" />

<div class="scroller">
  <div class="column vstack gap-lg">
    {#await loading then recordings}
      {const current = $derived(recordings[Number(item) - 1] ?? recordings[0])}
      {const { question, trace } = $derived(current)}
      <nav class="button-row" aria-label="Recordings">
        {#each recordings as recording, index (index)}
          <a
            class={['button small', { primary: recording === current }]}
            href={hrefOf('recorded', index + 1)}
            aria-current={recording === current ? 'page' : undefined}
          >
            {recording.title}
          </a>
        {/each}
      </nav>
      <RecordedLabel model={trace.stages[0].model!}>
        Select a word to see what else it might have said.
      </RecordedLabel>
      {#key current}
        <Bubble text={question} />
        <Reply
          {trace}
          {question}
          showDoubt
          chosenId={chosen[trace.id]}
          onChoose={(stageId) => (chosen[trace.id] = stageId)}
        />
      {/key}
    {:catch error}
      <FaultCard message="The recordings did not load ({messageOf(error)}). Reload to try again." />
    {/await}
  </div>
</div>

<div class="column vstack next">
  {#if generator.state.status === 'ready' || generator.state.status === 'empty'}
    <a class="button primary" href={hrefOf('chat')}>Ask your own question</a>
  {:else}
    <SlotStatus target={generator} />
  {/if}
</div>

<style>
  .column {
    padding-block: 0.5rem 1rem;
  }

  .next > a {
    justify-self: center;
  }
</style>
