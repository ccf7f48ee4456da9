<!-- @component Saves traces as OpenTelemetry spans. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { otlpChunks, SPANS_FILE } from '../../lab/insights/otel.ts';
  import { plural } from '../../reflection/text/words.ts';
  import { traceRecords } from '../../store/insights/replies.ts';
  import Choice from '../components/Choice.svelte';
  import { saveFile } from '../components/downloads.ts';
  import Section from '../components/Section.svelte';
  import { attempt } from '../notices.svelte.ts';

  let { traceIds }: { traceIds: string[] } = $props();

  let withText = $state(false);
  let isBusy = $state(false);

  async function save(): Promise<void> {
    const pieces: Blob[] = [];
    for await (const piece of otlpChunks(traceRecords(traceIds), { withText })) {
      pieces.push(new Blob([piece]));
    }
    saveFile(SPANS_FILE, new Blob(pieces, { type: 'application/json' }));
  }

  async function onclick(): Promise<void> {
    if (isBusy) return;
    isBusy = true;
    await attempt('export the traces', save());
    isBusy = false;
  }
</script>

<Section
  title="Export traces"
  help="OpenTelemetry GenAI spans, as an OTLP JSON file for your own tracing tools. Nothing is sent anywhere."
>
  <Choice
    label="Include the text"
    checked={withText}
    onchange={({ currentTarget }) => (withText = currentTarget.checked)}
  >
    Adds your messages, the prompts, the answers and your notes. Without it the file holds only
    models, counts, times and verdicts.
  </Choice>
  <div class="button-row">
    <button class="button" disabled={traceIds.length === 0} aria-busy={isBusy} {onclick}>
      <Download size={15} />
      {#if traceIds.length === 0}
        No traces to export
      {:else}
        {isBusy ? 'Exporting' : 'Export'} {plural(traceIds.length, 'trace')}
      {/if}
    </button>
  </div>
</Section>
