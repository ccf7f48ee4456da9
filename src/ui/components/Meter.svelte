<script lang="ts">
  let { label, done, total }: { label: string; done: number; total: number } = $props();
</script>

<div role="progressbar" aria-label={label} aria-valuenow={done} aria-valuemax={total}>
  <span style:width="{(100 * done) / total}%"></span>
</div>

<style>
  div {
    display: flex;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--hover);
  }

  span {
    background: var(--accent);
    transition: width 0.3s;
  }
</style>
