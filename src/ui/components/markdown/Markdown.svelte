<!-- @component Model text as Markdown. It is built from elements and text, never from HTML. -->
<script lang="ts" module>
  import { lex } from '../../../reflection/text/markdown.ts';

  // The parser's patterns compile at their first uses, which would all fall in one frame.
  for (const sample of ['A', 'A', '# *A* `b`', '- **A** $b$', '— A', '— *A*\n\n| A |\n| - |']) {
    setTimeout(() => lex(sample));
  }
</script>

<script lang="ts">
  import Nodes from './Nodes.svelte';
  import { inTurn, isPaced } from './pace.ts';
  import { parse, type Block, type Mark } from './tree.ts';

  let { text, marks = [] }: { text: string; marks?: readonly Mark[] } = $props();

  /** How many more characters a frame may draw, which is still far faster than any model writes. */
  const STEP = 120;

  let limit = $state(isPaced() ? STEP : Infinity);
  let isWaiting = false;
  const drawn = $derived(text.slice(0, limit));

  $effect(() => {
    const next = drawn.length + STEP;
    if (limit === Infinity || limit === next || isWaiting) return;
    isWaiting = true;
    inTurn(() => ([isWaiting, limit] = [false, next]));
  });

  const lexemes = $derived(lex(drawn));
  let previous: Block[] = [];
  const blocks = $derived.by(() => (previous = parse(drawn, marks, previous, lexemes)));
</script>

<div class="markdown">
  {#each blocks as block, index (index)}
    <Nodes nodes={block.nodes} />
  {/each}
</div>

<style>
  .markdown {
    overflow-wrap: break-word;
    white-space: pre-wrap;
  }

  .markdown :global {
    :is(p, ul, ol, blockquote, table) {
      margin: 0.7em 0;
    }

    :is(p, li, h3, h4, h5, h6) {
      unicode-bidi: plaintext;
    }

    :is(h3, h4, h5, h6) {
      margin: 1.2em 0 0.4em;
      font: 600 0.95em/1.35 var(--sans);
    }

    h3 {
      font-size: 1.2em;
    }

    h4 {
      font-size: 1.07em;
    }

    strong {
      font-weight: 650;
    }

    :is(ul, ol) {
      padding-inline-start: 1.7em;
    }

    li,
    li > :is(p, ul, ol) {
      margin: 0.25em 0;
    }

    ::marker {
      color: var(--ink-soft);
    }

    li:has(> input, > p > input) {
      list-style: none;
    }

    input {
      margin: 0 0.5em 0 -1.3em;
    }

    blockquote {
      padding-inline-start: 0.9em;
      border-inline-start: 2px solid var(--line-strong);
    }

    :not(pre) > code {
      padding: 0.1em 0.3em;
      border-radius: 4px;
      background: var(--hover);
      font: 0.82em var(--mono);
    }

    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
      font: 0.85em/1.45 var(--sans);
    }

    :is(th, td) {
      padding: 0.4em 0.8em;
      border-bottom: 1px solid var(--line);
      text-align: start;
    }

    th {
      border-color: var(--line-strong);
      font-weight: 600;
    }

    hr {
      margin: 1.2em 0;
      border: 0;
      border-top: 1px solid var(--line);
    }
  }

  /* A layer for each block, so that those which have not changed are not painted again. */
  div.markdown > :global(*) {
    isolation: isolate;
  }

  div.markdown > :global(:first-child) {
    margin-top: 0;
  }

  div.markdown > :global(:last-child) {
    margin-bottom: 0;
  }
</style>
