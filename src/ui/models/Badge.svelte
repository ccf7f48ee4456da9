<script lang="ts">
  let { text }: { text: string } = $props();
</script>

<span>{text}</span>

<style>
  span {
    flex: none;
    padding: 0 0.5rem;
    border-radius: 1rem;
    background: var(--hover);
    font-size: 0.75rem;
    font-weight: 500;
  }
</style>
