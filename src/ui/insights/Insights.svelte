<script lang="ts">
  import { scopeOf, WHOLE_VIEW } from '../../lab/insights/period.ts';
  import { blindTurnsWithin, within } from '../../lab/insights/replies.ts';
  import { blindResultsOf } from '../../lab/insights/verdict.ts';
  import { criticPromptChecksum, isBuiltIn } from '../../reflection/critic-prompt.ts';
  import { listBaselines, watchChatRecord, type ChatRecord } from '../../store/insights/replies.ts';
  import Intro from '../components/Intro.svelte';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import { formatCount } from '../format.ts';
  import { reportFailure } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import Alerts from './Alerts.svelte';
  import Baselines from './Baselines.svelte';
  import BlindTest from './BlindTest.svelte';
  import Costs from './Costs.svelte';
  import CriticFields from './CriticFields.svelte';
  import { drillDownOf, provideDrillDown, type DrillDown } from './drill-down.ts';
  import ExportSpans from './ExportSpans.svelte';
  import Filters from './Filters.svelte';
  import Headline from './Headline.svelte';
  import JudgePanel from './JudgePanel.svelte';
  import Rates from './Rates.svelte';
  import TracesDialog from './TracesDialog.svelte';

  /** `item` is the section that the address names. */
  let { item }: { item: string | null } = $props();

  let record = $state.raw<ChatRecord>();
  let progress = $state.raw<{ done: number; total: number } | null>(null);
  let view = $state.raw(WHOLE_VIEW);
  let drillDown = $state.raw<DrillDown | null>(null);
  let isEditingCritic = $state(false);
  let reload = (): void => {};

  const baselines = stored(() => listBaselines);
  const { criticPrompt } = $derived(preferences.current);
  const all = $derived(record?.replies ?? []);
  const scope = $derived(scopeOf(view, Date.now()));
  const replies = $derived(within(all, scope));
  const traceIds = $derived(replies.map(({ id }) => id));
  const blind = $derived(blindResultsOf(blindTurnsWithin(all, scope)));
  const hasFigures = $derived(replies.some(({ isFinished }) => isFinished));

  provideDrillDown((wanted) => (drillDown = wanted));

  $effect(() => {
    const watcher = watchChatRecord({
      onRecord: (next) => ([record, progress] = [next, null]),
      onProgress: (done, total) => (progress = { done, total }),
      onError(error) {
        progress = null;
        reportFailure('read your replies', error);
      },
    });
    reload = watcher.reload;
    return watcher.stop;
  });

  function openByIds(title: string, ids: string[]): void {
    const wanted = new Set(ids);
    const found = all.filter(({ id }) => wanted.has(id));
    drillDown = drillDownOf(title, found);
  }
</script>

<Page title="Insights" wide>
  {#if record}
    {#if all.length === 0}
      <Intro question="Does reflection earn its cost for you?">
        Once you have chatted a little, this screen says how often the model thinks again, whether
        that helps, and how long it makes you wait. Your thumbs sharpen the answer. All of it is
        worked out on this device.
      </Intro>
      <div class="button-row"><a class="button primary" href={hrefOf('chat')}>Start a chat</a></div>
    {:else}
      <Filters {all} shown={replies} bind:view />
      {#if hasFigures}
        <Headline {replies} {blind} />
      {:else}
        <Note>
          No finished reply is in this view. Choose a longer period, or another model or strategy.
        </Note>
      {/if}
    {/if}

    {#if baselines.current}<Alerts replies={all} baseline={baselines.current.at(0)} />{/if}

    {#if hasFigures}
      <Rates {replies} />
      <Costs {replies} />
    {/if}

    <BlindTest
      results={blind}
      isLinked={item === 'blind-test'}
      {record}
      onChanged={() => reload()}
    />

    {#if baselines.current && (hasFigures || baselines.current.length > 0)}
      <Baselines baselines={baselines.current} {all} {replies} {view} />
    {/if}
    {#if hasFigures}<JudgePanel {traceIds} onOpen={openByIds} />{/if}
    <Section
      title="The critic’s prompt"
      help="What the critic is asked when it reviews a reply in chat. To see what a change does, open a reply’s Steps and replay it from the critique."
    >
      <div class="critic hstack wrap">
        <Disclosure
          label="Edit the prompt and criteria"
          open={isEditingCritic}
          onToggle={() => (isEditingCritic = !isEditingCritic)}
        />
        <span class="caption">
          {isBuiltIn(criticPrompt) ? 'Built-in' : 'Edited'} · checksum {criticPromptChecksum(
            criticPrompt,
          )}
        </span>
      </div>
      {#if isEditingCritic}<CriticFields />{/if}
    </Section>
    {#if replies.length > 0}<ExportSpans {traceIds} />{/if}
  {:else if progress}
    <Note>
      Reading {formatCount(progress.total)} replies for the first time. Later visits are quick.
    </Note>
    <Meter label="Replies read" {...progress} />
  {/if}
</Page>

{#if drillDown && record}
  <TracesDialog {drillDown} messages={record.messages} onClose={() => (drillDown = null)} />
{/if}

<style>
  .critic {
    gap: 0 0.5rem;
    margin-left: -0.3rem;

    span {
      padding-left: 0.3rem;
    }
  }
</style>
