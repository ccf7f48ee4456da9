<script lang="ts" module>
  /** The context key of a snippet that heads every page within, such as a screen's tabs. */
  export const PAGE_LEAD = Symbol();
</script>

<script lang="ts">
  import { getContext, type Snippet } from 'svelte';
  import TopBar from '../shell/TopBar.svelte';

  let { title, wide, children }: { title: string; wide?: boolean; children: Snippet } = $props();

  const lead = getContext<Snippet | undefined>(PAGE_LEAD);
</script>

<TopBar {title} />

<div class="scroller">
  <div class={['column vstack gap-xl', { wide }]}>{@render lead?.()}{@render children()}</div>
</div>

<style>
  .column {
    padding-block: 0.5rem 3rem;
  }

  .wide {
    --column: 64rem;
  }
</style>
