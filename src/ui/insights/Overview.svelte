<script lang="ts">
  import { blindResultsOf } from '../../lab/insights/blind-results.ts';
  import { blindTurnsWithin, within } from '../../lab/insights/replies.ts';
  import { listBaselines, type ChatRecord } from '../../store/insights/replies.ts';
  import Intro from '../components/Intro.svelte';
  import Note from '../components/Note.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import Alerts from './Alerts.svelte';
  import Baselines from './Baselines.svelte';
  import BlindTest from './BlindTest.svelte';
  import Costs from './Costs.svelte';
  import CriticEditor from './critic/CriticEditor.svelte';
  import ExportSpans from './ExportSpans.svelte';
  import Filters from './Filters.svelte';
  import Headline from './Headline.svelte';
  import JudgePanel from './judge/JudgePanel.svelte';
  import { opener, openingOf } from './opening.ts';
  import { scopeOf, WHOLE_VIEW } from './period.ts';
  import Rates from './Rates.svelte';

  interface Props {
    record: ChatRecord;
    /** The one that the address names. */
    section: string | null;
    onChanged: () => void;
  }

  let { record, section, onChanged }: Props = $props();

  const open = opener();
  const baselines = stored(() => listBaselines);

  let view = $state.raw(WHOLE_VIEW);
  const scope = $derived(scopeOf(view, Date.now()));
  const replies = $derived(within(record.replies, scope));
  const traceIds = $derived(replies.map(({ id }) => id));
  const blind = $derived(blindResultsOf(blindTurnsWithin(record.replies, scope)));
  const hasFigures = $derived(replies.some(({ isFinished }) => isFinished));

  function openIds(title: string, ids: string[]): void {
    const wanted = new Set(ids);
    open(
      openingOf(
        title,
        record.replies.filter(({ id }) => wanted.has(id)),
      ),
    );
  }
</script>

{#if record.replies.length === 0}
  <Intro question="Does reflection earn its cost for you?">
    Once you have chatted a little, this screen says how often the model thinks again, whether that
    helps, and how long it makes you wait. Your thumbs sharpen the answer. All of it is worked out
    on this device.
  </Intro>
  <div class="button-row"><a class="button primary" href={hrefOf('chat')}>Start a chat</a></div>
{:else}
  <Filters all={record.replies} shown={replies} bind:view />
  {#if hasFigures}
    <Headline {replies} {blind} />
  {:else}
    <Note>
      No finished reply is in this view. Choose a longer period, or another model or strategy.
    </Note>
  {/if}
{/if}

{#if baselines.current}<Alerts replies={record.replies} baseline={baselines.current.at(0)} />{/if}

{#if hasFigures}
  <Rates {replies} />
  <Costs {replies} />
{/if}

<BlindTest results={blind} isSought={section === 'blind-test'} {record} {onChanged} />

{#if baselines.current && (hasFigures || baselines.current.length > 0)}
  <Baselines baselines={baselines.current} all={record.replies} {replies} {view} />
{/if}
{#if hasFigures}<JudgePanel {traceIds} onOpen={openIds} />{/if}
<CriticEditor />
{#if replies.length > 0}<ExportSpans {traceIds} />{/if}
