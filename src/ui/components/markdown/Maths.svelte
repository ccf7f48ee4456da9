<script lang="ts">
  import Pieces from './Pieces.svelte';
  import { scheduleDraw } from './redraw.ts';
  import type { Node } from './tree.ts';

  let { node }: { node: Node & { type: 'maths' } } = $props();

  // These are plain values, so a paragraph that grows does not typeset its formulae again.
  const { tex, display } = $derived(node.formula);
  let isTypeset = $state(false);

  function typeset(target: HTMLElement): void {
    const source = tex;
    // Without trust, KaTeX refuses the commands that link, load an image or set an attribute.
    const options = { displayMode: display, trust: false, maxSize: 10, maxExpand: 200 };
    const loading = Promise.all([import('katex'), import('katex/dist/katex.min.css')]);
    void loading.then(([{ default: katex }]) =>
      scheduleDraw(() => {
        try {
          katex.render(source, target, { ...options, strict: 'ignore' });
          isTypeset = true;
        } catch {
          // Invalid TeX is shown as it was written.
          isTypeset = false;
        }
      }),
    );
  }
</script>

<span class={['maths', { display }]}>
  <span
    class={['formula', node.mark?.class]}
    data-mark={isTypeset ? node.mark?.id : undefined}
    hidden={!isTypeset}
    {@attach typeset}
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
