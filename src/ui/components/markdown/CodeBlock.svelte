<script lang="ts" module>
  import { spawnOnDemand } from '../../../engine/hosts/spawn.ts';
  import type { Colour, colour } from '../../../reflection/text/highlight.ts';
  import CopyButton from '../CopyButton.svelte';
  import Pieces from './Pieces.svelte';
  import { scheduleDraw } from './redraw.ts';
  import type { Node } from './tree.ts';

  // Compiling one grammar takes a few tenths of a second, which the page cannot spare.
  const worker = spawnOnDemand<{ colour: typeof colour }>(
    () =>
      new Worker(new URL('../../../../workers/highlight.worker.ts', import.meta.url), {
        type: 'module',
      }),
  );
</script>

<script lang="ts">
  let { node }: { node: Node & { type: 'code' } } = $props();

  const { language, text } = $derived(node);
  let coloured = $state.raw<{ language: string; text: string; colours?: Colour[] }>();
  const colours = $derived(coloured?.language === language ? coloured.colours : undefined);
  let isWaiting = false;

  // Only one request is in flight. Meanwhile the last colours still fit the start of the text.
  $effect(() => {
    const wanted = { language, text };
    const isCurrent = coloured?.language === language && coloured.text === text;
    if (isCurrent || isWaiting || !language) return;
    isWaiting = true;
    // Code stays plain if its language is unknown, or the worker fails.
    const colouring = worker.colour(language, text).catch(() => undefined);
    void colouring.then((colours) =>
      scheduleDraw(() => {
        isWaiting = false;
        coloured = { ...wanted, colours };
      }),
    );
  });
</script>

<div class="code">
  <div class="bar hstack">
    <span class="language grow">{language}</span>
    <CopyButton {text} label="Copy code" />
  </div>
  <pre><code><Pieces pieces={node.pieces} {colours} /></code></pre>
</div>

<style>
  .code {
    --code-foreground: var(--ink);
    --code-token-comment: var(--ink-soft);
    --code-token-punctuation: var(--ink-soft);
    --code-token-keyword: light-dark(#96215f, #f7a8cf);
    --code-token-function: light-dark(#5b35a0, #cdb4f7);
    --code-token-constant: light-dark(#174f9e, #9cc2ff);
    --code-token-parameter: var(--ink);
    --code-token-string: light-dark(#135f3c, #8fd9ad);
    --code-token-string-expression: var(--code-token-string);
    --code-token-link: var(--code-token-constant);

    margin: 0.75em 0;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    white-space: normal;
  }

  .bar {
    padding: 0.15rem 0.25rem 0 0.85rem;
  }

  .language {
    color: var(--ink-soft);
    font: 0.75rem var(--sans);
  }

  pre {
    margin: 0;
    padding: 0 0.85rem 0.75rem;
    font: 0.8125rem/1.65 var(--mono);
    tab-size: 4;
    white-space: pre-wrap;
  }

  code {
    font: inherit;
  }
</style>
