<!-- @component Shows each alert with its remedies, and each remedy that can still be undone. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { tick } from 'svelte';
  import {
    ALERT_IDS,
    alertsIn,
    canUndo,
    DISMISS,
    handle,
    watchedReplies,
    type AlertId,
    type Remedy,
  } from '../../lab/insights/alerts.ts';
  import { MIN_REPLIES, type Baseline } from '../../lab/insights/baseline.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import Note from '../components/Note.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { useDrillDown, drillDownOf } from './drill-down.ts';
  import { dayText, replyCount, strategyName } from './format.ts';

  let { replies, baseline }: { replies: Reply[]; baseline: Baseline | undefined } = $props();

  const NAMES: Record<AlertId, string> = {
    'over-correction': 'Over-correction',
    effectiveness: 'Effectiveness below the baseline',
    cost: 'Cost over budget',
    'critic-prompt': 'A changed critic prompt',
  };

  const open = useDrillDown();
  const settings = $derived(preferences.current);
  const handled = $derived(settings.handledAlerts);
  const alerts = $derived(alertsIn({ replies, settings, baseline, handled }));
  const watched = $derived(watchedReplies(replies, settings).length);
  const undoable = $derived(
    ALERT_IDS.flatMap((id) => {
      const taken = handled[id];
      return taken && canUndo(taken, settings) ? { id, ...taken } : [];
    }),
  );

  let section = $state<HTMLElement>();

  function applyRemedy(id: AlertId, remedy: Remedy): void {
    const handledAlerts = { ...handled, [id]: handle(remedy, settings, Date.now()) };
    preferences.change({ ...remedy.changes, handledAlerts });
    void keepFocus();
  }

  function undo(id: AlertId): void {
    const { [id]: taken, ...handledAlerts } = handled;
    preferences.change({ ...taken!.before, handledAlerts });
    void keepFocus();
  }

  /** The pressed button has left the page, so the section takes the focus. */
  async function keepFocus(): Promise<void> {
    await tick();
    section?.focus();
  }
</script>

{#if replies.length + alerts.length + undoable.length > 0}
  <section class="vstack" bind:this={section} aria-label="Alerts" tabindex="-1">
    {#each alerts as { id, title, evidence, replies: affected, remedies } (id)}
      <div class="alert" role="group" aria-label={title}>
        <TriangleAlert size={18} color="var(--doubt)" />
        <div>
          <h3>{title}</h3>
          <p>{evidence}</p>
          <div class="button-row">
            {#each remedies as remedy, index (remedy.label)}
              <button
                class={['button small', { primary: !index }]}
                onclick={() => applyRemedy(id, remedy)}
              >
                {remedy.label}
              </button>
            {/each}
            {#if affected.length > 0}
              <button
                class="button quiet small"
                aria-haspopup="dialog"
                onclick={() => open(drillDownOf(title, affected))}
              >
                See the replies
              </button>
              <button class="button quiet small" onclick={() => applyRemedy(id, DISMISS)}>
                {DISMISS.label}
              </button>
            {/if}
          </div>
        </div>
      </div>
    {/each}
    {#each undoable as { id, at, label } (id)}
      <div class="done inset" role="group" aria-label="{NAMES[id]}, answered">
        <Check size={16} color="var(--revision)" />
        <Note>{NAMES[id]}: on {dayText(at)} you chose “{label}”.</Note>
        <button class="button small" onclick={() => undo(id)}>Undo</button>
      </div>
    {/each}
    <Note>
      {alerts.length === 0 ? 'No alerts.' : ''}
      Whatever the filters, alerts watch your latest replies with {strategyName(settings.strategy)} and
      the model that you used last: {replyCount(watched)}{watched < MIN_REPLIES
        ? ` of the ${MIN_REPLIES} that they need`
        : ''}.
    </Note>
  </section>
{/if}

<style>
  section {
    outline: none;
  }

  .alert {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.6rem;
    padding: 0.75rem 0.9rem;
    border: 1px solid color-mix(in srgb, var(--doubt) 40%, var(--line));
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--doubt) 6%, var(--card));
  }

  h3 {
    margin: 0;
    font-size: 0.9375rem;
    font-weight: 600;
    line-height: 1.25;
  }

  p {
    margin: 0.2rem 0 0.6rem;
    font-size: 0.875rem;
  }

  .done {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 0.6rem;
    padding: 0.4rem 0.5rem 0.4rem 0.9rem;
  }
</style>
