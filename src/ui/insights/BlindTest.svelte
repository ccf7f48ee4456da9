<script lang="ts">
  import { signedPoints } from '../../lab/runs/labels.ts';
  import type { BlindResults } from '../../lab/insights/blind-results.ts';
  import { obstacleToBlindTest } from '../../store/chat/effort.ts';
  import { reveal } from '../../store/chat/ratings.ts';
  import type { ChatRecord } from '../../store/insights/replies.ts';
  import Fields from '../components/Fields.svelte';
  import FigureTable from '../components/FigureTable.svelte';
  import Note from '../components/Note.svelte';
  import Section from '../components/Section.svelte';
  import { formatCount } from '../format.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { ARM_COLUMNS, blindOpening, startBlindTest } from './blind-test.ts';
  import { opener, openingOf, showInChat } from './opening.ts';
  import Tile from './Tile.svelte';
  import { replyCount, signedDuration, strategyName } from './wording.ts';

  interface Props {
    results: BlindResults;
    record: ChatRecord;
    /** Whether a link has led to this section. */
    isSought: boolean;
    onChanged: () => void;
  }

  let { results, record, isSought, onChanged }: Props = $props();

  const ARMS = { plain: 'Plain', reflected: 'Reflected' };

  const open = opener();
  const { blindTest, strategy } = $derived(preferences.current);
  const obstacle = $derived(obstacleToBlindTest(preferences.current));
  const { plain, reflected } = $derived(results);
  const { sealedIds, messages } = $derived(record);

  function sampleOf(key: 'rated' | 'finished'): string {
    const [ours, theirs] = [reflected, plain].map((arm) => formatCount(arm[key].length));
    return `${ours} reflected and ${theirs} plain, ${key}`;
  }

  async function revealAll(): Promise<void> {
    if (await attempt('reveal these replies', reveal(sealedIds))) onChanged();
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
      {@attach (button) => void (isSought && button.closest('section')!.scrollIntoView())}
    >
      {blindTest ? 'Stop the blind test' : 'Start a blind test'}
    </button>
  {/snippet}

  {#if blindTest}
    <p role="status">
      {obstacle
        ? `The test is paused while ${obstacle}.`
        : `The test is running: ${strategyName(strategy)} against plain answers.`}
    </p>
  {/if}
  {#if sealedIds.length > 0}
    <div class="sealed">
      <Note>
        Still blind, and so left out of this whole screen: {replyCount(sealedIds.length)}.
      </Note>
      <button class="button small" onclick={() => showInChat(messages.get(sealedIds.at(-1)!)!)}>
        Rate the latest
      </button>
      <button class="button quiet small" onclick={revealAll}>Reveal all without rating</button>
    </div>
  {/if}

  {#if plain.turns.length + reflected.turns.length > 0}
    <Fields least="13rem">
      <Tile
        label="Win rate"
        meaning="Of all pairs of one reflected and one plain reply that you rated blind, those in which the reflected one had the better thumb. A tie counts half, so 50% is no difference."
        estimate={results.winRate}
        sample={sampleOf('rated')}
        onOpen={() => open(blindOpening(results))}
      />
      <Tile
        label="Satisfaction gained"
        meaning="The reflected arm’s satisfaction less the plain arm’s, in percentage points."
        estimate={results.satisfactionGap}
        format={signedPoints}
        sample={sampleOf('rated')}
        onOpen={() => open(blindOpening(results))}
      />
      <Tile
        label="Time added"
        meaning="The reflected arm’s mean time less the plain arm’s."
        estimate={results.timeGap}
        format={signedDuration}
        sample={sampleOf('finished')}
        onOpen={() => open(blindOpening(results, 'finished'))}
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
      onOpen={(row, opens) => open(openingOf(`${ARMS[row.arm]} arm: ${opens}`, row[opens]))}
    />
  {/if}
</Section>

<style>
  p {
    margin: 0;
    font-size: 0.875rem;
  }

  .sealed {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem;
  }
</style>
