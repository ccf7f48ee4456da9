<!-- @component A chart from lab/charts, in a card. It is drawn again when its data or width changes. -->
<script lang="ts" generics="Charts">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import type { ChartOptions, Figure, Frame } from '../../lab/charts/figure.ts';
  import FaultCard from './FaultCard.svelte';
  import Note from './Note.svelte';

  interface Props {
    /** Imports the chart's module. Observable Plot comes with it, and so loads only when needed. */
    load: () => Promise<Charts>;
    draw: (charts: Charts, options: ChartOptions) => Figure;
    /** Receives the data attributes of the mark that was clicked, or pressed by key. */
    onMark?: (data: DOMStringMap) => void;
    title?: string;
    /** Stands beside the title. */
    subtitle?: string;
    /** Says how to read the chart. */
    caption?: string;
    /** Lies over the plot. */
    overlay?: Snippet<[Frame]>;
  }

  let { load, draw, onMark, title, subtitle, caption, overlay }: Props = $props();

  let width = $state(0);

  function show(figure: Figure | null, host: HTMLElement): void {
    // An unchanged chart stays in place, so that its marks keep the focus.
    if (figure && !figure.svg.isEqualNode(host.firstChild)) host.replaceChildren(figure.svg);
  }

  function activate(event: MouseEvent | KeyboardEvent): void {
    if ('key' in event && event.key !== 'Enter' && event.key !== ' ') return;
    const mark = (event.target as Element).closest<SVGElement>('[cursor=pointer]');
    if (!mark) return;
    event.preventDefault();
    onMark?.(mark.dataset);
  }
</script>

<figure>
  {#if title}
    <header>
      <h3>{title}</h3>
      {#if subtitle}<Note>{subtitle}</Note>{/if}
    </header>
  {/if}
  <div class="plot" bind:clientWidth={width}>
    {#await load() then charts}
      {const figure = $derived(width ? draw(charts, { document, width, target: 'page' }) : null)}
      <div
        role="presentation"
        onclick={activate}
        onkeydown={activate}
        {@attach (host) => show(figure, host)}
      ></div>
      {#if figure?.frame}{@render overlay?.(figure.frame)}{/if}
    {:catch error}
      <FaultCard message="This chart did not load ({messageOf(error)})." />
    {/await}
  </div>
  {#if caption}<figcaption><Note>{caption}</Note></figcaption>{/if}
</figure>

<style>
  figure {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    margin: 0;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);

    &:last-child:nth-child(odd) {
      grid-column: 1 / -1;
    }
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 0 0.75rem;
    padding: 0.65rem 0.75rem 0;
  }

  h3 {
    margin: 0;
    font-size: 0.875rem;
    font-weight: 600;
  }

  .plot {
    position: relative;
    overflow-x: auto;

    :global(svg) {
      display: block;
    }

    :global([cursor='pointer']:hover) {
      opacity: 0.75;
    }
  }

  figcaption {
    padding: 0.25rem 0.75rem 0.75rem;
  }
</style>
