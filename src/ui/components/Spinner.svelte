<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';

  let { size }: { size: number } = $props();
</script>

<LoaderCircle {size} class="spinning" />

<style>
  :global(.spinning) {
    animation: spin 1.2s linear infinite;
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
