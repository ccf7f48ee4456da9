<!-- @component A search over steps, drawn from the question down. It is one tab stop. -->
<script lang="ts">
  import { reusesTokens, nameOf } from '../../../reflection/stages.ts';
  import { fullText, type Stage, type Trace } from '../../../reflection/trace.ts';
  import ReplayButton from '../replay/ReplayButton.svelte';
  import { neighbour, rowsOf, type TreeNode } from './layout.ts';
  import StageName from './StageName.svelte';
  import './trace.css';

  let { trace }: { trace: Trace } = $props();

  const hintId = $props.id();
  const rows = $derived(rowsOf(trace));
  const nodes = $derived(rows.flat());
  let selectedId = $state<string>();
  const selected = $derived(
    nodes.find(({ stage }) => stage.id === selectedId) ??
      nodes.findLast(({ lit }) => lit) ??
      nodes[0],
  );
  let tree: HTMLElement;

  const scoreOf = ({ value }: Stage): string | undefined => value?.toFixed(2);

  function labelOf({ stage, depth, lit }: TreeNode): string {
    const score = scoreOf(stage) ? `score ${scoreOf(stage)}` : 'not scored';
    return `${nameOf(stage, trace)}, depth ${depth + 1}, ${score}${lit ? ', on the best path' : ''}`;
  }

  function edgeTo({ parent, x }: TreeNode): string {
    const from = parent?.x ?? 0.5;
    return `M${from} 0C${from} 0.6 ${x} 0.4 ${x} 1`;
  }

  function onkeydown(event: KeyboardEvent): void {
    const to = neighbour(rows, selected, event.key);
    if (!to || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    selectedId = to.stage.id;
    tree.querySelector<HTMLElement>(`[data-step="${CSS.escape(selectedId)}"]`)?.focus();
  }
</script>

{#snippet detail(stage: Stage)}
  {const reviews = $derived(trace.stages.filter(({ parentId }) => parentId === stage.id))}
  <div
    class="detail stage-box muted"
    role="group"
    aria-label="Selected step"
    aria-live={trace.outcome ? 'polite' : 'off'}
  >
    <StageName {stage} {trace} />
    {#if scoreOf(stage)}<small>scored {scoreOf(stage)}</small>{/if}
    {#if reusesTokens(stage)}<small>· from the draft</small>{/if}
    <p class="stage-text verbatim" dir="auto">
      {fullText(stage).trim() || (stage.endReason ? 'The model ended its answer here.' : '')}
    </p>
    {#each reviews as { id, stage: kind, text } (id)}
      {#if kind === 'check'}
        <p class="text-sm text-danger break-words">{text}</p>
      {:else if kind === 'rate' && text.trim()}
        <p class="text-sm break-words">
          Asked if it is right so far, the critic said “{text.trim()}”.
        </p>
      {/if}
    {/each}
    <span class="actions"><ReplayButton {stage} {trace} /></span>
  </div>
{/snippet}

<div class="frame">
  <div
    bind:this={tree}
    class="tree vstack"
    role="group"
    aria-label="Search tree"
    aria-describedby={hintId}
    style:--widest={Math.max(...rows.map((row) => row.length))}
  >
    <span class="root caption">Question</span>
    {#each rows as row, depth (depth)}
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        {#each row.toSorted((a, b) => Number(a.lit) - Number(b.lit)) as node (node.stage.id)}
          <path d={edgeTo(node)} class={{ lit: node.lit }} />
        {/each}
      </svg>
      <div class="row">
        {#each row as node (node.stage.id)}
          {const { stage, lit } = $derived(node)}
          <div class="place">
            <button
              class={{ lit }}
              data-step={stage.id}
              style:--value={stage.value ?? 0}
              tabindex={node === selected ? 0 : -1}
              aria-label={labelOf(node)}
              aria-pressed={node === selected}
              onclick={() => (selectedId = stage.id)}
              {onkeydown}
            >
              <b class="numeric">{scoreOf(stage) ?? (trace.outcome ? '–' : '…')}</b>
              <span dir="auto">{fullText(stage).trim()}</span>
            </button>
          </div>
        {/each}
      </div>
    {/each}
  </div>
</div>
<p id={hintId} class="hint caption">
  Each step is scored from 0 to 1, and the best path is lit. Select a step, or use the arrow keys.
</p>
{@render detail(selected.stage)}

<style>
  .frame {
    margin: -4px;
    padding: 4px;
    overflow-x: auto;
    scrollbar-width: thin;
  }

  .tree {
    gap: 0;
    min-width: calc(var(--widest) * 2.6rem);
  }

  .root {
    justify-self: center;
    padding: 0.1rem 0.7rem;
    border: 1px solid var(--line-strong);
    border-radius: 1rem;
  }

  svg {
    width: 100%;
    height: 1.6rem;
    overflow: visible;
  }

  path {
    fill: none;
    stroke: color-mix(in srgb, var(--line-strong) 65%, transparent);
    vector-effect: non-scaling-stroke;

    &.lit {
      stroke: var(--revision);
      stroke-width: 2.5;
    }
  }

  .row,
  .place {
    display: flex;
  }

  .place {
    flex: 1;
    justify-content: center;
    padding-inline: 2px;
    container-type: inline-size;
  }

  button {
    position: relative;
    display: flex;
    flex-direction: column;
    width: min(100%, 15rem);
    padding: 0.3rem 0.5rem 0.45rem;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--card);
    color: var(--ink-soft);
    font-size: 0.75rem;
    line-height: 1.35;
    text-align: start;
    cursor: pointer;

    /* A bar along the bottom shows the score. */
    &::after {
      content: '';
      position: absolute;
      inset: auto auto 0 0;
      width: calc(var(--value) * 100%);
      border-top: 3px solid var(--line-strong);
    }

    &:hover {
      border-color: var(--line-strong);
    }

    &.lit {
      border-color: var(--revision);
      background: color-mix(in srgb, var(--revision) 9%, var(--card));
      color: var(--ink);

      &::after {
        border-color: var(--revision);
      }
    }

    &[aria-pressed='true'] {
      box-shadow: 0 0 0 2px var(--ink);
    }

    span {
      display: -webkit-box;
      overflow: hidden;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
      line-clamp: 2;
      overflow-wrap: anywhere;
    }

    @container (width < 5rem) {
      align-items: center;
      padding: 0.5rem 0;

      span {
        display: none;
      }
    }
  }

  .hint {
    margin: 0.7rem 0 0.5rem;
  }

  .detail {
    small {
      margin-left: 0.3rem;
    }

    p {
      margin: 0.2rem 0 0;
    }

    .stage-text {
      color: var(--ink);
    }
  }

  .actions {
    display: flex;
    margin-left: -0.45rem;
  }
</style>
