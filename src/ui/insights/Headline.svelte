<!-- @component Says in plain words whether reflection earns its cost. -->
<script lang="ts">
  import { balanceOf, type Balance } from '../../lab/insights/rates.ts';
  import type { Reply } from '../../lab/insights/replies.ts';
  import {
    findingOf,
    MIN_USEFUL_GAIN,
    ratingsNeeded,
    type BlindResults,
  } from '../../lab/insights/verdict.ts';
  import { signedPoints } from '../../lab/runs/labels.ts';
  import Note from '../components/Note.svelte';
  import { formatCount, formatDuration } from '../format.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { navigate } from '../shell/navigation.svelte.ts';
  import { startBlindTest } from './BlindTest.svelte';
  import { balanceDrillDown, blindDrillDown, useDrillDown } from './drill-down.ts';
  import { intervalText, replyCount, wholePercent } from './format.ts';

  interface Answer {
    tone: 'yes' | 'no' | 'unknown';
    headline: string;
    evidence: string;
    /** How far to trust the answer, and what would settle the question. */
    caveat: string;
    isFromBlindTest: boolean;
  }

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

  function answerFrom(blind: BlindResults, balance: Balance): Answer {
    const fromTest = (tone: Answer['tone'], headline: string, ending = ''): Answer => ({
      tone,
      headline,
      evidence: `${describeTest(blind)} ${ending}`.trim(),
      caveat: 'Chance chose each turn’s arm, and you rated it without knowing which.',
      isFromBlindTest: true,
    });
    const fromChecks = (tone: Answer['tone'], headline: string, caveat: string): Answer => ({
      tone,
      headline,
      evidence: describeBalance(balance),
      caveat: `${caveat} ${describeNeed(blind)}`,
      isFromBlindTest: false,
    });
    const notBlind =
      'This rests on code checks, which reflection aims to pass, and on choices that were not blind.';

    switch (findingOf(blind, balance)) {
      case 'liked-more':
        return fromTest('yes', 'Yes: you like its answers more.', describePrice(blind));
      case 'liked-less':
        return fromTest('no', 'No: you like the plain answers more.');
      case 'liked-no-more':
        return fromTest('no', `No: any gain is under ${MIN_USEFUL_GAIN * 100} points.`);
      case 'helps':
        return fromChecks('yes', 'Probably: it mends more than it spoils.', notBlind);
      case 'harms':
        return fromChecks('no', 'Probably not: it spoils more than it mends.', notBlind);
      case 'never-reflected':
        return {
          ...fromChecks(
            'unknown',
            'Your data cannot tell yet.',
            'Choose Auto or Thorough in a chat.',
          ),
          evidence: `Of ${replyCount(balance.replies.length)}, none had a second thought.`,
        };
      case 'cannot-tell': {
        const hasChanges = balance.helped.length + balance.harmed.length > 0;
        const why = hasChanges
          ? 'That could well be chance.'
          : 'Neither you nor a check has told a revision from its draft.';
        return fromChecks('unknown', 'Your data cannot tell yet.', why);
      }
    }
  }

  function describeTest({ plain, reflected, satisfactionGap, timeGap }: BlindResults): string {
    const [theirs, ours] = [plain, reflected].map(
      ({ satisfaction, rated }) =>
        `${wholePercent(satisfaction!.value)} of ${formatCount(rated.length)}`,
    );
    const gap = `${signedPoints(satisfactionGap!.value)} points, 95% interval ${intervalText(satisfactionGap!, signedPoints)}`;
    const ms = timeGap?.value ?? 0;
    const wait = ms > 0 ? `${formatDuration(ms)} longer on average` : 'no longer';
    return `Rating blind, you liked ${ours} reflected replies and ${theirs} plain ones (${gap}). The reflected ones took ${wait}.`;
  }

  function describePrice({ satisfactionGap, timeGap }: BlindResults): string {
    if (!timeGap || timeGap.value <= 0) return '';
    const wait = formatDuration(timeGap.value / satisfactionGap!.value);
    return `That is one more good answer for each ${wait} of waiting.`;
  }

  function describeBalance({ replies, helped, harmed, extraTime, msPerGain }: Balance): string {
    const changes = `Of ${replyCount(replies.length)}, reflection is known to have made ${formatCount(helped.length)} better and ${formatCount(harmed.length)} worse`;
    const time = extraTime ? `, for ${wholePercent(extraTime.value)} more time` : '';
    const price = msPerGain
      ? ` On balance, that is one better reply for each ${formatDuration(msPerGain)} of waiting.`
      : '';
    return `${changes}${time}.${price}`;
  }

  function describeNeed(blind: BlindResults): string {
    const have = blind.plain.rated.length + blind.reflected.rated.length;
    const { gap, ratings } = ratingsNeeded(blind);
    const need = `about ${formatCount(ratings)} ratings to show a gap of ${Math.round(gap * 100)} points`;
    return have === 0
      ? `A blind test can settle it: it takes ${need}, and four times as many for half that gap.`
      : `Your blind test has no answer yet: it has ${formatCount(have)} of ${need}.`;
  }
</script>

<section class="vstack" aria-label={QUESTION}>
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
    max-width: 50rem;
  }

  p {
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
