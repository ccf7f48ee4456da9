<script lang="ts">
  import { onMount } from 'svelte';
  import { displayName } from '../../engine/catalogue.ts';
  import { rateOf } from '../../lab/insights/estimates.ts';
  import {
    agreementWith,
    describeTrust,
    firstPositionRate,
    preferenceBy,
    selfAgreement,
    verdictOf,
    type Agreement,
    type Judgement,
    type Side,
  } from '../../lab/insights/judge.ts';
  import {
    deleteJudgements,
    loadJudgements,
    loadRatings,
    unjudgedIds,
  } from '../../store/insights/judgements.ts';
  import Choice from '../components/Choice.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import Fields from '../components/Fields.svelte';
  import Note from '../components/Note.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { layout } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { wholePercent } from './format.ts';
  import { idleJudge } from './idle-judge.svelte.ts';
  import Tile from './Tile.svelte';

  interface Props {
    traceIds: string[];
    onOpen: (title: string, traceIds: string[]) => void;
  }

  let { traceIds, onOpen }: Props = $props();

  const STANDINGS = { 'too-few': 'too few to tell from', below: 'below', at: 'at', above: 'above' };
  const GROUPS: [label: string, verdict: Side | null, obstacle: Judgement['obstacle']][] = [
    ['Revision is better', 'revision', null],
    ['Draft is better', 'draft', null],
    ['Pick changed with the order', null, null],
    ['Same text', null, 'same'],
    ['Too long for the judge', null, 'too-long'],
  ];

  const saved = stored(() => {
    const ids = [...traceIds];
    return () => Promise.all([loadJudgements(ids), loadRatings(ids), unjudgedIds(ids)]);
  });
  const [judgements, thumbs, waiting] = $derived(saved.current ?? [[], [], []]);

  const nameOf = ({ id }: Judgement['judge']): string => displayName(id);
  /** Pooled figures would say nothing of either judge, so each has its own. */
  const names = $derived([...new Set(judgements.map(({ judge }) => nameOf(judge)))]);
  const isOn = $derived(preferences.current.judgeWhenIdle);
  const judgeName = $derived(idleJudge.model && nameOf(idleJudge.model.info));
  const byOthers = $derived(judgements.filter(({ judge }) => nameOf(judge) !== judgeName));

  const status = $derived.by(() => {
    const { length } = waiting;
    if (length === 0) {
      return judgements.length > 0
        ? 'Every reply here with a revision has been judged.'
        : 'No reply here has a revision yet, so there is nothing to judge.';
    }
    const count = length === 1 ? '1 reply waits' : `${formatCount(length)} replies wait`;
    if (!isOn) return `${count} to be judged.`;
    if (!judgeName) return `${count} for a model to be loaded.`;
    if (idleJudge.activity === 'giving-way') return `${count} until your other work is done.`;
    return `${idleJudge.activity === 'judging' ? `${judgeName} is judging. ` : ''}${count}.`;
  });

  // Replies may have been imported since the judge last looked.
  onMount(() => {
    if (idleJudge.activity === 'idle') idleJudge.wake();
  });

  async function judgeAgain(): Promise<void> {
    await attempt('clear the verdicts', deleteJudgements(byOthers.map(({ traceId }) => traceId)));
    idleJudge.wake();
  }
</script>

{#snippet tile(label: string, meaning: string, agreement: Agreement, empty: string)}
  {const { agreed, compared, chance, standing } = $derived(agreement)}
  {const counts = $derived(`${formatCount(agreed.length)} of ${formatCount(compared.length)}`)}
  <Tile
    {label}
    meaning="{meaning} The dotted line is chance."
    estimate={rateOf(agreed.length, compared.length)}
    {chance}
    sample={compared.length > 0
      ? `${counts} · ${STANDINGS[standing]} chance, which is ${wholePercent(chance)}`
      : empty}
    onOpen={() => onOpen(label, compared)}
  />
{/snippet}

{#snippet figures(name: string, judgements: Judgement[])}
  {const itself = $derived(selfAgreement(judgements))}
  {const withThumbs = $derived(agreementWith(judgements, preferenceBy(thumbs)))}
  <div class="vstack" role="group" aria-label="Judged by {name}">
    <h3 class="eyebrow">Judged by {name}</h3>
    <p class="trust">{describeTrust(itself, withThumbs, firstPositionRate(judgements))}</p>
    <Fields minWidth="17rem">
      {@render tile(
        'Agrees with itself',
        'Of the pairs that it read in both orders, those in which it picked the same answer twice.',
        itself,
        'No pair has been compared yet',
      )}
      {@render tile(
        'Agrees with your thumbs',
        'Of its verdicts on versions that your thumbs set apart, those for the one that you preferred.',
        withThumbs,
        'No verdict is on a reply that you rated yet',
      )}
    </Fields>
    <div class="button-row">
      {#each GROUPS as [label, verdict, obstacle] (label)}
        {const ids = $derived(
          judgements
            .filter((row) => verdictOf(row) === verdict && row.obstacle === obstacle)
            .map(({ traceId }) => traceId),
        )}
        {#if ids.length > 0 || !obstacle}
          <button
            class="button small"
            aria-haspopup="dialog"
            disabled={ids.length === 0}
            onclick={() => onOpen(label, ids)}
          >
            {label}: {formatCount(ids.length)} of {formatCount(judgements.length)}
          </button>
        {/if}
      {/each}
    </div>
  </div>
{/snippet}

<Section
  title="Judge"
  help="A model compares each draft with its revision twice, with the order swapped. Only a pick that survives the swap is a verdict."
>
  <Choice
    label="Judge replies in idle time"
    checked={isOn}
    onchange={({ currentTarget }) => preferences.change({ judgeWhenIdle: currentTarget.checked })}
  >
    Uses your critic, or else the chat model{judgeName ? `: now ${judgeName}` : ''}. It stops when
    you chat, and downloads nothing.
  </Choice>
  {#if saved.current}
    <div class="hstack wrap">
      <div role="status"><Note>{status}</Note></div>
      <button class="button small" onclick={() => (layout.dialog = 'critic')}>
        Choose the critic
      </button>
      {#if isOn && judgeName && byOthers.length > 0}
        <button class="button small" onclick={judgeAgain}>Replace other judges’ verdicts</button>
      {/if}
    </div>
  {/if}
  {#if idleJudge.fault}
    <FaultCard message="The judge stopped. {idleJudge.fault}">
      <button class="button small" onclick={() => idleJudge.retry()}>Try again</button>
    </FaultCard>
  {/if}
  {#each names as name (name)}
    {const own = $derived(judgements.filter(({ judge }) => nameOf(judge) === name))}
    {@render figures(name, own)}
  {/each}
</Section>

<style>
  [role='status'] {
    flex: 1 1 14rem;
  }

  .trust {
    max-width: 46rem;
    margin-top: -0.3rem;
    font: 1.0625rem/1.45 var(--serif);
  }
</style>
