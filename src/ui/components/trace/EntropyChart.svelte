<!-- @component The entropy of each token, with those that carry the answer in colour. -->
<script lang="ts">
  import type { Token } from '../../../engine/model.ts';
  import { doubtByToken } from '../../../reflection/gate/gate.ts';
  import { showWhitespace } from './doubt.ts';
  import { barsPath } from './layout.ts';

  interface Props {
    tokens: Token[];
    question: string;
    isLowerBound: boolean;
  }

  let { tokens, question, isLowerBound }: Props = $props();

  const entropy = $derived(tokens.map(({ entropyBits }) => entropyBits));
  const top = $derived(Math.ceil(entropy.reduce((a, b) => Math.max(a, b), 2)));

  let plot: HTMLElement;
  let pointed = $state<number | null>(null);

  function point(event: PointerEvent): void {
    const { left, width } = plot.getBoundingClientRect();
    const index = Math.floor(((event.clientX - left) / width) * tokens.length);
    pointed = index >= 0 && index < tokens.length ? index : null;
  }
</script>

<div
  class="chart caption"
  role="img"
  aria-label="The entropy of each of the draft’s {tokens.length} tokens"
  onpointerdown={point}
  onpointermove={point}
  onpointerleave={({ pointerType }) => pointerType === 'mouse' && (pointed = null)}
>
  <p>
    {#if pointed !== null && tokens[pointed]}
      <code>{showWhitespace(tokens[pointed].text)}</code>
      {isLowerBound ? 'at least' : ''}
      {entropy[pointed].toFixed(2)} bits
    {:else}
      Bits by token{isLowerBound ? ' (lower bounds)' : ''} <i class="key counted"></i> answer
      <i class="key"></i> wording
    {/if}
  </p>
  <div class="plot" data-top={top} bind:this={plot}>
    <svg viewBox="0 0 {tokens.length} 1" preserveAspectRatio="none">
      <path class="wording" d={barsPath(entropy, top)} />
      <path class="counted" d={barsPath(doubtByToken(tokens, question), top)} />
      {#if pointed !== null}<rect x={pointed} width="1" height="1" />{/if}
    </svg>
  </div>
</div>

<style>
  .chart {
    --faint: color-mix(in srgb, var(--ink-soft) 35%, transparent);

    padding-left: 1.6rem;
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
    height: 5rem;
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

  svg {
    display: block;
    width: 100%;
    height: 100%;
  }

  rect {
    fill: var(--doubt);
    opacity: 0.14;
  }

  .wording {
    fill: var(--faint);
  }

  path.counted {
    fill: var(--doubt);
  }
</style>
