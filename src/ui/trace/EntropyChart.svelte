<!-- @component The gate's score as it adds up, above the entropy of each token. -->
<script lang="ts">
  import GripHorizontal from '@lucide/svelte/icons/grip-horizontal';
  import type { Token } from '../../reflection/model.ts';
  import { barsPath, runningSum, stepsPath } from './chart.ts';
  import { spell } from './doubt.ts';

  interface Props {
    tokens: Token[];
    /** The bits that each token adds to the score. */
    doubt: number[];
    threshold: number;
    /** The threshold that the reply ran with. */
    used: number;
    top: number;
    onDrag?: (bits: number) => void;
    onDrop?: () => void;
  }

  let { tokens, doubt, threshold, used, top, onDrag, onDrop }: Props = $props();

  const entropy = $derived(tokens.map(({ entropyBits }) => entropyBits));
  const barTop = $derived(Math.ceil(entropy.reduce((a, b) => Math.max(a, b), 2)));
  const sums = $derived(runningSum(doubt));
  const steps = $derived(stepsPath(sums, top));
  const crossesEarly = $derived(sums[Math.floor(sums.length / 2)] > used);
  const viewBox = $derived(`0 0 ${tokens.length} 1`);

  let scorePlot: HTMLElement;
  let pointed = $state<number | null>(null);

  function point(event: PointerEvent): void {
    const { left, width } = scorePlot.getBoundingClientRect();
    const index = Math.floor(((event.clientX - left) / width) * tokens.length);
    pointed = index >= 0 && index < tokens.length ? index : null;
  }

  function drag(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { bottom, height } = scorePlot.getBoundingClientRect();
    onDrag?.(Math.max(0, Math.min(1, (bottom - event.clientY) / height)) * top);
  }
</script>

<div
  class="chart"
  role="img"
  aria-label="The entropy of each of {tokens.length} tokens, and the doubt adding up against the threshold"
  onpointerdown={point}
  onpointermove={point}
  onpointerleave={({ pointerType }) => pointerType === 'mouse' && (pointed = null)}
>
  <p>Doubt so far, in bits</p>
  <div class={['plot score', { crossesEarly }]} data-top={top} bind:this={scorePlot}>
    <svg {viewBox} preserveAspectRatio="none">
      <path class="area" d="{steps}V1z" />
      <path class="line" d={steps} />
    </svg>
    {#if threshold !== used}
      <div class="level used" style:bottom="{(used / top) * 100}%">
        <span>this reply: {used}</span>
      </div>
    {/if}
    <!-- svelte-ignore a11y_no_static_element_interactions (the slider below does the same) -->
    <div
      class={['level threshold', { movable: onDrag }]}
      style:bottom="{(threshold / top) * 100}%"
      onpointerdown={(event) => onDrag && event.currentTarget.setPointerCapture(event.pointerId)}
      onpointermove={drag}
      onlostpointercapture={onDrop}
    >
      <span>
        {#if onDrag}<GripHorizontal size={12} />{/if} threshold {threshold}
      </span>
    </div>
  </div>
  <p>
    {#if pointed !== null && tokens[pointed]}
      <code>{spell(tokens[pointed].text)}</code>
      {entropy[pointed].toFixed(2)} bits · {sums[pointed].toFixed(1)} so far
    {:else}
      Entropy of each token <i class="key counted"></i> counted <i class="key"></i> wording
    {/if}
  </p>
  <div class="plot" data-top={barTop}>
    <svg {viewBox} preserveAspectRatio="none">
      <path class="wording" d={barsPath(entropy, barTop)} />
      <path class="counted" d={barsPath(doubt, barTop)} />
      {#if pointed !== null}<rect x={pointed} width="1" height="1" />{/if}
    </svg>
  </div>
</div>

<style>
  .chart {
    --faint: color-mix(in srgb, var(--ink-soft) 35%, transparent);

    padding-left: 1.6rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
    touch-action: pan-y;
    user-select: none;
  }

  p {
    height: 1.125rem;
    margin: 0.5rem 0 0.3rem;
    overflow: hidden;
    white-space: nowrap;
  }

  code {
    color: var(--ink);
    font: 600 1em/1 var(--mono);
  }

  .key {
    display: inline-block;
    width: 0.5rem;
    height: 0.5rem;
    margin-left: 0.5rem;
    background: var(--faint);

    &.counted {
      background: var(--doubt);
    }
  }

  .plot {
    position: relative;
    height: 3.5rem;
    border-top: 1px dotted var(--line);
    border-bottom: 1px solid var(--line-strong);

    &::before,
    &::after {
      position: absolute;
      right: calc(100% + 0.4rem);
      font-size: 0.6875rem;
      line-height: 0;
    }

    &::before {
      content: attr(data-top);
    }

    &::after {
      content: '0';
      bottom: 0;
    }
  }

  .score {
    height: 7rem;
  }

  svg {
    display: block;
    width: 100%;
    height: 100%;
    overflow: visible;
  }

  .area,
  rect {
    fill: var(--doubt);
    opacity: 0.14;
  }

  .line {
    fill: none;
    stroke: var(--doubt);
    stroke-width: 2;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }

  .wording {
    fill: var(--faint);
  }

  path.counted {
    fill: var(--doubt);
  }

  .level {
    position: absolute;
    inset-inline: 0;
    display: flex;
    align-items: center;
    height: 1.75rem;
    translate: 0 50%;

    &::after {
      content: '';
      flex: 1;
      border-top: 1px dashed;
    }

    span {
      display: flex;
      align-items: center;
      gap: 0.25rem;
      padding: 0 0.45rem;
      border-radius: 1rem;
      background: var(--panel);
      font-size: 0.6875rem;
    }
  }

  /* The labels keep away from the place where the doubt crosses the threshold. */
  .crossesEarly .level {
    flex-direction: row-reverse;
  }

  .used::before {
    content: '';
    width: 7rem;
    border-top: 1px dashed;
  }

  .threshold {
    color: var(--ink);

    span {
      background: var(--accent);
      color: var(--on-accent);
    }
  }

  .movable {
    cursor: ns-resize;
    touch-action: none;
  }
</style>
