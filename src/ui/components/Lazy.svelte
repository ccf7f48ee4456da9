<script lang="ts" generics="Props extends Record<string, unknown>">
  import type { Component } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import FaultCard from './FaultCard.svelte';

  let { load, props }: { load: () => Promise<{ default: Component<Props> }>; props: Props } =
    $props();
</script>

{#snippet broken(error: unknown)}
  <FaultCard message="This part of the app did not load ({messageOf(error)}). Your chats are safe.">
    <button class="button small" onclick={() => location.reload()}>Reload</button>
  </FaultCard>
{/snippet}

{#await load() then { default: Loaded }}
  <svelte:boundary failed={broken} onerror={reportError}>
    <Loaded {...props} />
  </svelte:boundary>
{:catch error}
  {@render broken(error)}
{/await}
