<!-- @component The progress bar of a model's download and start. -->
<script lang="ts">
  import type { LoadProgress } from '../../engine/spec.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { formatDuration } from '../format.ts';

  interface Props {
    name: string;
    progress: LoadProgress;
    msLeft: number | null;
    onCancel: () => void;
  }

  let { name, progress, msLeft, onCancel }: Props = $props();

  const PHASES: Record<LoadProgress['phase'], [verb: string, note: string]> = {
    waiting: ['Waiting to load', 'Only one tab at a time can run models.'],
    checking: ['Finding', 'Looking up its files.'],
    throttled: [
      'Waiting for',
      'The hub has had too many requests from this network. The download goes on by itself, usually within five minutes.',
    ],
    downloading: ['Downloading', 'This happens once.'],
    converting: ['Preparing', 'Rewriting the weights for this device. This happens once.'],
    starting: ['Starting', 'Checking the weights, and reading them into memory.'],
    tuning: ['Tuning', 'Finding the fastest way to run it on this GPU. This happens once.'],
    testing: ['Testing', 'Checking that this GPU computes it correctly.'],
  };

  const [verb, note] = $derived(PHASES[progress.phase]);
  const percent = $derived(progress.total > 0 ? (100 * progress.done) / progress.total : undefined);

  // The local server may take a while to check a file of several gigabytes before it sends any.
  const STALL_MS = 30_000;
  const downloaded = $derived(progress.phase === 'downloading' ? progress.done : null);
  let isStalled = $state(false);

  // A download that has stalled reports nothing, so its last estimate would stand for ever.
  $effect(() => {
    isStalled = false;
    if (downloaded === null) return;
    const timer = setTimeout(() => (isStalled = true), STALL_MS);
    return () => clearTimeout(timer);
  });

  function roughly(ms: number): string {
    const step = ms > 120_000 ? 60_000 : ms > 15_000 ? 5000 : 1000;
    return formatDuration(Math.max(1, Math.ceil(ms / step)) * step);
  }
</script>

<div class="progress">
  <strong class="truncated" aria-live="polite">{verb} {name}</strong>
  <button class="button small" onclick={onCancel}>Cancel</button>
  <div
    class="track"
    role="progressbar"
    aria-label="{verb} {name}"
    aria-valuenow={percent && Math.floor(percent)}
  >
    <div class={{ unmeasured: percent === undefined }} style:width="{percent ?? 30}%"></div>
  </div>
  <span>
    {#if progress.phase === 'downloading' && progress.total > 0}{formatBytes(progress.done)} of {formatBytes(
        progress.total,
      )}.{/if}
    {isStalled ? 'Nothing has arrived for a while. Check your connection.' : note}
  </span>
  <span class="left">{msLeft === null || isStalled ? '' : `About ${roughly(msLeft)} left`}</span>
</div>

<style>
  .progress {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 0.55rem 1rem;
  }

  button {
    justify-self: end;
  }

  .track {
    grid-column: 1 / -1;
    overflow: hidden;
    border-radius: 3px;
    background: var(--hover);

    div {
      height: 6px;
      border-radius: inherit;
      background: var(--accent);
    }
  }

  .unmeasured {
    animation: sweep 1.4s ease-in-out infinite;
  }

  span {
    color: var(--ink-soft);
    font-size: 0.8125rem;
    font-variant-numeric: tabular-nums;
  }

  .left {
    align-self: start;
  }

  @keyframes sweep {
    from {
      translate: -100%;
    }

    to {
      translate: 340%;
    }
  }
</style>
