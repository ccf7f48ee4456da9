<script lang="ts">
  import { choosePart } from '../../lab/tasks/files/hub-layout.ts';
  import Fields from './Fields.svelte';
  import Select from './Select.svelte';
  import type { OwnSource } from './upload.svelte.ts';
  import TextAction from './TextAction.svelte';

  let { own }: { own: OwnSource } = $props();

  let typed = $derived(own.dataSet ?? '');
  const part = $derived.by(() => {
    if (!own.origin || !('dataSet' in own.origin)) return null;
    try {
      return choosePart(own.origin.dataSet, own.parts, own.origin);
    } catch {
      // No single part is chosen: the reader took them all, or the user must pick one below.
      return null;
    }
  });
  const names = $derived(own.parts.map((each) => [each, `${each.config}, ${each.split}`] as const));
</script>

<Fields least="18rem">
  <TextAction
    label="Or a data set on the Hugging Face hub"
    help="A public one, such as openai/gsm8k. This needs the network."
    action="Fetch"
    bind:value={typed}
    onSubmit={() => own.open({ dataSet: typed.trim() })}
  />
  {#if names.length > 1}
    <Select
      label="Configuration and split"
      options={part ? names : [[null, own.reading ? 'All of them' : 'Choose one'], ...names]}
      value={part}
      onChange={(next) =>
        own.open({ dataSet: own.dataSet!, config: next?.config, split: next?.split })}
    />
  {/if}
</Fields>
