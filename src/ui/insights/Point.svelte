<!-- @component A chart's mark with its intervals, in pixels. It opens the replies behind it. -->
<script lang="ts">
  interface Props {
    x: number;
    y: number;
    across?: [number, number];
    up: [number, number];
    /** Printed beside it. */
    name?: string;
    onOpen: () => void;
    /** Shown on hover. */
    description: string;
  }

  let { x, y, across, up, name, description, onOpen }: Props = $props();
</script>

<!-- The chart is one image to a screen reader or a keyboard, and the table by it has the same links. -->
<g role="presentation" onclick={onOpen}>
  <title>{description}</title>
  <path d="M{x} {up[0]}V{up[1]}{across ? `M${across[0]} ${y}H${across[1]}` : ''}" />
  <circle class="reach" cx={x} cy={y} r="12" />
  <circle cx={x} cy={y} r="4.5" />
  {#if name}<text x={x + 8} y={y - 7}>{name}</text>{/if}
</g>

<style>
  g {
    cursor: pointer;
  }

  path {
    stroke: var(--draft);
    stroke-opacity: 0.5;
    stroke-width: 1.5;
  }

  circle {
    fill: var(--draft);
  }

  .reach {
    fill-opacity: 0;
  }

  g:hover .reach {
    fill-opacity: 0.15;
  }

  text {
    fill: var(--ink);
    stroke: var(--card);
    stroke-width: 3;
    paint-order: stroke;
  }
</style>
