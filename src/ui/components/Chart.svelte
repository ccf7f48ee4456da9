<script lang="ts">
  import type { ChartOptions } from '../../lab/charts/figure.ts';
  import { trustChart } from '../trusted-types.ts';

  interface Props {
    draw: (options: ChartOptions) => string;
    /** Hears the data attributes of the mark that was clicked, or pressed by key. */
    onMark: (data: DOMStringMap) => void;
  }

  let { draw, onMark }: Props = $props();
  let width = $state(0);
  const svg = $derived(width > 0 ? draw({ width, interactive: true }) : '');

  function activate(event: MouseEvent | KeyboardEvent): void {
    if ('key' in event && event.key !== 'Enter' && event.key !== ' ') return;
    const mark = (event.target as Element).closest<SVGElement>('[role=button]');
    if (!mark) return;
    event.preventDefault();
    onMark(mark.dataset);
  }
</script>

<div role="presentation" bind:clientWidth={width} onclick={activate} onkeydown={activate}>
  <!-- eslint-disable-next-line svelte/no-at-html-tags -- The charts escape all the text in them. -->
  {@html trustChart(svg)}
</div>

<style>
  div {
    overflow-x: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);

    > :global(svg) {
      display: block;
    }

    :global([role='button']:hover) {
      opacity: 0.75;
    }
  }
</style>
