<script lang="ts" module>
  import type { ArmResults, BlindResults } from '../../lab/insights/verdict.ts';
  import { signedPoints } from '../../lab/runs/labels.ts';
  import type { Column } from '../../lab/runs/selection.ts';
  import { obstacleToBlindTest } from '../../store/chat/effort.ts';
  import { reveal } from '../../store/chat/ratings.ts';
  import type { ChatRecord } from '../../store/insights/replies.ts';
  import Fields from '../components/Fields.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import Note from '../components/Note.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount, formatDuration } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { blindDrillDown, drillDownOf, showInChat, useDrillDown } from './drill-down.ts';
  import {
    intervalText,
    replyCount,
    signedDuration,
    strategyName,
    wholePercent,
  } from './format.ts';
  import Tile from './Tile.svelte';

  /** With reflection off there would be nothing to compare, so the strategy becomes Auto. */
  export function startBlindTest(): void {
    const { strategy } = preferences.current;
    preferences.change({ blindTest: true, strategy: strategy === 'none' ? 'auto' : strategy });
  }
</script>

<script lang="ts">
  interface Props {
    results: BlindResults;
    record: ChatRecord;
    /** Whether a link has led to this section. */
    isLinked: boolean;
    onChanged: () => void;
  }

  let { results, record, isLinked, onChanged }: Props = $props();

  const ARMS = { plain: 'Plain', reflected: 'Reflected' };

  const ARM_COLUMNS: Column<ArmResults, 'turns' | 'finished' | 'rated'>[] = [
    {
      heading: 'Satisfaction',
      help: 'The share of those thumbs that were up, with its 95% interval.',
      figure: ({ satisfaction }) => satisfaction && wholePercent(satisfaction.value),
      interval: ({ satisfaction }) => intervalText(satisfaction!),
      opens: 'rated',
    },
    {
      heading: 'Rated blind',
      help: 'With a thumb that was given before the arm was shown. No later thumb counts.',
      figure: ({ rated }) => formatCount(rated.length),
      opens: 'rated',
    },
    {
      heading: 'Time',
      help: 'The mean for a finished reply, with its 95% interval.',
      figure: ({ meanMs }) => meanMs && formatDuration(meanMs.value),
      interval: ({ meanMs }) => intervalText(meanMs!, formatDuration),
      opens: 'finished',
    },
    {
      heading: 'Finished',
      help: 'Neither stopped nor failed. If you stop one arm’s replies more often, the comparison flatters it.',
      figure: ({ finished }) => formatCount(finished.length),
      opens: 'finished',
    },
    {
      heading: 'Turns',
      help: 'Those that chance gave this arm. Replies that are still blind are left out of both.',
      figure: ({ turns }) => formatCount(turns.length),
      opens: 'turns',
    },
  ];

  const open = useDrillDown();
  const { blindTest, strategy } = $derived(preferences.current);
  const obstacle = $derived(obstacleToBlindTest(preferences.current));
  const { plain, reflected } = $derived(results);
  const { blindedIds, messages } = $derived(record);

  function sampleOf(key: 'rated' | 'finished'): string {
    const [ours, theirs] = [reflected, plain].map((arm) => formatCount(arm[key].length));
    return `${ours} reflected and ${theirs} plain, ${key}`;
  }

  async function revealAll(): Promise<void> {
    if (await attempt('reveal these replies', reveal(blindedIds))) onChanged();
  }
</script>

<Section
  title="Blind A/B test"
  help="Chance gives each turn a plain answer or a reflected one, and chat hides which until you rate it."
>
  {#snippet control()}
    <button
      class={['button', { primary: !blindTest }]}
      onclick={() => (blindTest ? preferences.change({ blindTest: false }) : startBlindTest())}
      {@attach (button) => void (isLinked && button.closest('section')!.scrollIntoView())}
    >
      {blindTest ? 'Stop the blind test' : 'Start a blind test'}
    </button>
  {/snippet}

  {#if blindTest}
    <p class="text-md" role="status">
      {obstacle
        ? `The test is paused while ${obstacle}.`
        : `The test is running: ${strategyName(strategy)} against plain answers.`}
    </p>
  {/if}
  {#if blindedIds.length > 0}
    <div class="hstack wrap">
      <Note>
        Still blind, and so left out of this whole screen: {replyCount(blindedIds.length)}.
      </Note>
      <button class="button small" onclick={() => showInChat(messages.get(blindedIds.at(-1)!)!)}>
        Rate the latest
      </button>
      <button class="button quiet small" onclick={revealAll}>Reveal all without rating</button>
    </div>
  {/if}

  {#if plain.turns.length + reflected.turns.length > 0}
    <Fields minWidth="13rem">
      <Tile
        label="Win rate"
        meaning="Of all pairs of one reflected and one plain reply that you rated blind, those in which the reflected one had the better thumb. A tie counts half, so 50% is no difference."
        estimate={results.winRate}
        sample={sampleOf('rated')}
        onOpen={() => open(blindDrillDown(results))}
      />
      <Tile
        label="Satisfaction gained"
        meaning="The reflected arm’s satisfaction less the plain arm’s, in percentage points."
        estimate={results.satisfactionGap}
        format={signedPoints}
        sample={sampleOf('rated')}
        onOpen={() => open(blindDrillDown(results))}
      />
      <Tile
        label="Time added"
        meaning="The reflected arm’s mean time less the plain arm’s."
        estimate={results.timeGap}
        format={signedDuration}
        sample={sampleOf('finished')}
        onOpen={() => open(blindDrillDown(results, 'finished'))}
      />
    </Fields>
    <FigureTable
      label="Arms of the blind test"
      corner={{
        term: 'Arm',
        meaning: 'A turn of the reflected arm counts there even where the gate let its draft pass.',
      }}
      columns={ARM_COLUMNS}
      rows={[reflected, plain]}
      nameOf={({ arm }) => ARMS[arm]}
      onOpen={(row, opens) => open(drillDownOf(`${ARMS[row.arm]} arm: ${opens}`, row[opens]))}
    />
  {/if}
</Section>

<style>
  p {
    margin: 0;
  }
</style>
