<script lang="ts">
  import { inTurn } from './pace.ts';
  import Pieces from './Pieces.svelte';
  import type { Node } from './tree.ts';

  let { node }: { node: Node & { type: 'maths' } } = $props();

  // Plain values, so that a growing paragraph does not typeset its formulae again.
  const { raw, tex, display } = $derived(node.formula);
  let isTypeset = $state(false);

  function draw(target: HTMLElement): void {
    const formula = { raw, tex, display };
    void import('./typeset.ts').then(({ typeset }) =>
      inTurn(() => (isTypeset = typeset(formula, target))),
    );
  }
</script>

<span class={['maths', { display }]}>
  <span
    class={['formula', node.mark?.class]}
    data-mark={isTypeset ? node.mark?.id : undefined}
    hidden={!isTypeset}
    {@attach draw}
  ></span>{#if !isTypeset}<Pieces pieces={node.pieces} />{/if}
</span>

<style>
  .maths :global(.katex) {
    font-size: 1.08em;
    white-space: normal;
  }

  .display {
    display: block;
    margin: 0.5em 0;
    padding: 0.2em 0;
    overflow: auto hidden;
    text-align: center;

    .formula:not([hidden]) {
      display: inline-block;
      padding: 0.15em 0.4em;
    }

    :global(.katex-display) {
      margin: 0;
    }
  }
</style>
