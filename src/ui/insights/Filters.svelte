<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import { PERIODS, type View } from '../../lab/insights/period.ts';
  import { groupReplies, type Reply } from '../../lab/insights/replies.ts';
  import Select from '../components/Select.svelte';
  import { useDrillDown } from './drill-down.ts';
  import { replyCount, strategyName } from './format.ts';

  let { all, shown, view = $bindable() }: { all: Reply[]; shown: Reply[]; view: View } = $props();

  const ENDS = [
    ['firstDay', 'First day'],
    ['lastDay', 'Last day'],
  ] as const;

  const open = useDrillDown();
  const unfinished = $derived(shown.filter(({ isFinished }) => !isFinished));

  function optionsOf(key: 'model' | 'strategy', name: (id: string) => string): [string, string][] {
    const ids = [...groupReplies(all, (reply) => reply[key]).keys()].filter(Boolean);
    const isAmbiguous = (id: string): boolean => ids.some((o) => o !== id && name(o) === name(id));
    return ids.sort().map((id) => [id, isAmbiguous(id) ? id : name(id)]);
  }

  function change(changes: Partial<View>): void {
    view = { ...view, ...changes };
  }

  function openShown(): void {
    open({
      title: 'Replies in this view',
      groups: [
        ['All', shown],
        ['Stopped or failed', unfinished],
      ],
    });
  }
</script>

<div class="hstack wrap" role="group" aria-label="Filters">
  <Select
    hideLabel
    label="Period"
    options={PERIODS}
    value={view.period}
    onChange={(period) => change({ period })}
  />
  {#if view.period === 'dates'}
    {#each ENDS as [key, label] (key)}
      <input
        class="input text-md"
        type="date"
        aria-label={label}
        value={view[key]}
        onchange={({ currentTarget }) => change({ [key]: currentTarget.value })}
      />
    {/each}
  {/if}
  <Select
    hideLabel
    label="Model"
    options={[[null, 'All models'], ...optionsOf('model', displayName)]}
    value={view.model}
    onChange={(model: string | null) => change({ model })}
  />
  <Select
    hideLabel
    label="Strategy"
    options={[[null, 'All strategies'], ...optionsOf('strategy', strategyName)]}
    value={view.strategy}
    onChange={(strategy: string | null) => change({ strategy })}
  />
  <button class="button quiet small" aria-haspopup="dialog" onclick={openShown}>
    {replyCount(shown.length)}{unfinished.length > 0 ? `, ${unfinished.length} unfinished` : ''}
  </button>
</div>

<style>
  button {
    text-decoration: underline var(--line-strong);
    text-underline-offset: 3px;
  }
</style>
