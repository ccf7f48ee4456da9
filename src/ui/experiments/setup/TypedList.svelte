<!-- @component Several values to try, typed with commas between them. -->
<script lang="ts">
  import Labelled from '../../components/Labelled.svelte';
  import { LISTS, parseList, type ListName } from '../../../lab/experiments/form.ts';

  let { name, text = $bindable() }: { name: ListName; text: string } = $props();
</script>

<Labelled label={LISTS[name].label} help={LISTS[name].help}>
  {#snippet children(control)}
    <input {...control} aria-invalid={!parseList(name, text)} bind:value={text} />
  {/snippet}
</Labelled>
