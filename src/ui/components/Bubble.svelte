<script lang="ts">
  let { text }: { text: string } = $props();

  const FOLD_CHARACTERS = 1200;
  let unfolded = $state(false);
  const long = $derived(text.length > FOLD_CHARACTERS);
</script>

<div class="bubble">
  <p dir="auto" class={['verbatim', { folded: long && !unfolded }]}>{text}</p>
  {#if long}
    <button
      class="button quiet small"
      aria-expanded={unfolded}
      onclick={() => (unfolded = !unfolded)}
    >
      {unfolded ? 'Show less' : 'Show all'}
    </button>
  {/if}
</div>

<style>
  .bubble {
    width: fit-content;
    max-width: 85%;
    margin-left: auto;
    padding: 0.55rem 0.95rem;
    border-radius: 16px 16px 4px 16px;
    background: var(--hover);
  }

  .folded {
    max-height: 8lh;
    overflow: hidden;
    mask-image: linear-gradient(#000 75%, transparent);
  }

  button {
    margin-left: -0.6rem;
  }
</style>
