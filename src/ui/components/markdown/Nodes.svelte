<script lang="ts">
  import CodeBlock from './CodeBlock.svelte';
  import Maths from './Maths.svelte';
  import Nodes from './Nodes.svelte';
  import Pieces from './Pieces.svelte';
  import type { Node } from './tree.ts';

  let { nodes }: { nodes: Node[] } = $props();
</script>

{#each nodes as node, index (index)}
  {#if node.type === 'text'}
    <Pieces pieces={node.pieces} />
  {:else if node.type === 'element'}
    <svelte:element this={node.tag} start={node.start} style:text-align={node.align}>
      <Nodes nodes={node.children} />
    </svelte:element>
  {:else if node.type === 'link'}
    <a href={node.href} title={node.href} target="_blank" rel="noopener noreferrer">
      <Nodes nodes={node.children} />
    </a>
  {:else if node.type === 'table'}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a wide table scrolls by keyboard) -->
    <table tabindex="0"><Nodes nodes={node.children} /></table>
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
