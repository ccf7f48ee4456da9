<script lang="ts">
  import type { Snippet } from 'svelte';
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelInfo } from '../../engine/model.ts';

  let { model, children }: { model: ModelInfo; children?: Snippet } = $props();
</script>

<p class="muted text-sm">
  <strong class="text-xs">Recorded</strong>
  A real run of {displayName(model.id)} at {model.precision}, saved earlier; no model is answering
  now.
  {@render children?.()}
</p>

<style>
  p {
    margin: 0;
  }

  strong {
    margin-right: 0.25rem;
    padding: 0.05rem 0.45rem;
    border: 1px solid var(--line-strong);
    border-radius: 1rem;
    color: var(--ink);
  }
</style>
