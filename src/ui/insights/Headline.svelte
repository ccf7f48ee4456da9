<!-- @component The answer to the question that the screen exists for. -->
<script lang="ts">
  import type { BlindResults } from '../../lab/insights/verdict.ts';
  import { balanceOf } from '../../lab/insights/rates.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import Note from '../components/Note.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { navigate } from '../shell/navigation.svelte.ts';
  import { answerFrom } from './answer.ts';
  import { blindDrillDown, startBlindTest } from './blind-test.ts';
  import { balanceDrillDown, useDrillDown } from './drill-down.ts';

  let { replies, blind }: { replies: Reply[]; blind: BlindResults } = $props();

  const QUESTION = 'Does reflection earn its cost for you?';
  const HUES = { yes: '--revision', no: '--danger', unknown: '--ink' };

  const open = useDrillDown();
  const balance = $derived(balanceOf(replies));
  const answer = $derived(answerFrom(blind, balance));

  function startAndChat(): void {
    startBlindTest();
    navigate('chat');
  }

  function openEvidence(): void {
    open(
      answer.isFromBlindTest ? blindDrillDown(blind) : balanceDrillDown('What changed', balance),
    );
  }
</script>

<section aria-label={QUESTION}>
  <h2 class="eyebrow">{QUESTION}</h2>
  <p class="headline" style:color="var({HUES[answer.tone]})">{answer.headline}</p>
  <p class="evidence">{answer.evidence}</p>
  <Note>{answer.caveat}</Note>
  <div class="button-row">
    <button class="button small" aria-haspopup="dialog" onclick={openEvidence}>
      See the replies
    </button>
    {#if !answer.isFromBlindTest && !preferences.current.blindTest}
      <button class="button small" onclick={startAndChat}>Settle it with a blind test</button>
    {/if}
  </div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    max-width: 50rem;
  }

  p {
    margin: 0;
    text-wrap: pretty;
  }

  .headline {
    font: 600 clamp(1.5rem, 4vw, 1.875rem) / 1.2 var(--serif);
    letter-spacing: -0.015em;
  }

  .evidence {
    font: 1.125rem/1.45 var(--serif);
  }

  .button-row {
    margin-top: 0.25rem;
  }
</style>
