<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { hrefOf } from '../shell/navigation.svelte.ts';

  let { screen }: { screen: string } = $props();
</script>

<a class="button quiet small" href={hrefOf(screen)}><ArrowLeft size={14} /> All {screen}</a>

<style>
  a {
    justify-self: start;
    margin-inline: -0.6rem auto;
  }
</style>
