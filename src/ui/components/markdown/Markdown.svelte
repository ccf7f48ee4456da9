<!-- @component Model text as Markdown. It is built from elements and text, never from HTML. -->
<script lang="ts" module>
  import { getContext } from 'svelte';
  import { lex } from '../../../reflection/text/markdown.ts';
  import CodeBlock from './CodeBlock.svelte';
  import type { Mark } from './marks.ts';
  import Maths from './Maths.svelte';
  import Pieces from './Pieces.svelte';
  import { IS_STREAMING, scheduleDraw } from './redraw.ts';
  import { parse, type Block, type Node } from './tree.ts';

  // The lexer's regular expressions compile on first use. This spreads that cost over several tasks.
  for (const sample of ['A', 'A', '# *A* `b`', '- **A** $b$', '— A', '— *A*\n\n| A |\n| - |']) {
    setTimeout(() => lex(sample));
  }
</script>

<script lang="ts">
  let { text, marks = [] }: { text: string; marks?: readonly Mark[] } = $props();

  /** This is still far faster than any model writes. */
  const CHARACTERS_PER_FRAME = 120;

  const isStreaming = getContext<(() => boolean) | undefined>(IS_STREAMING);
  let limit = $state(isStreaming?.() ? CHARACTERS_PER_FRAME : Infinity);
  let isScheduled = false;
  const drawn = $derived(text.slice(0, limit));

  $effect(() => {
    const next = drawn.length + CHARACTERS_PER_FRAME;
    if (limit === Infinity || limit === next || isScheduled) return;
    isScheduled = true;
    scheduleDraw(() => ([isScheduled, limit] = [false, next]));
  });

  const lexemes = $derived(lex(drawn));
  let previous: Block[] = [];
  const blocks = $derived.by(() => (previous = parse(drawn, marks, previous, lexemes)));
</script>

{#snippet tree(nodes: Node[])}
  {#each nodes as node, index (index)}
    {#if node.type === 'text'}
      <Pieces pieces={node.pieces} />
    {:else if node.type === 'element'}
      <svelte:element this={node.tag} start={node.start} style:text-align={node.align}>
        {@render tree(node.children)}
      </svelte:element>
    {:else if node.type === 'link'}
      <a href={node.href} title={node.href} target="_blank" rel="noopener noreferrer">
        {@render tree(node.children)}
      </a>
    {:else if node.type === 'table'}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (a wide table scrolls by keyboard) -->
      <table tabindex="0">{@render tree(node.children)}</table>
    {:else if node.type === 'code'}
      <CodeBlock {node} />
    {:else if node.type === 'maths'}
      <Maths {node} />
    {:else if node.type === 'checkbox'}
      <input type="checkbox" checked={node.checked} disabled aria-label="Done" />
    {:else}
      <hr />
    {/if}
  {/each}
{/snippet}

<div class="markdown">
  {#each blocks as block, index (index)}
    {@render tree(block.nodes)}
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

  /* Each block is its own layer, so that unchanged blocks are not repainted. */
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
