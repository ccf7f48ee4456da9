<!--
@component The one view of a trace. Without its callbacks it is read-only. While a trace is being
written, pass it through `snapshot`, so that only the stages that changed are redrawn.
-->
<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import CircleSlash from '@lucide/svelte/icons/circle-slash';
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import Minus from '@lucide/svelte/icons/minus';
  import PenLine from '@lucide/svelte/icons/pen-line';
  import SearchCheck from '@lucide/svelte/icons/search-check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Wrench from '@lucide/svelte/icons/wrench';
  import type { ComponentProps } from 'svelte';
  import {
    activityOf,
    draftOf,
    endingOf,
    isCutShort,
    proposedRevisionOf,
    stagesOf,
    thoughtFirst,
  } from '../../../reflection/stages.ts';
  import { fullText, fullTokens } from '../../../reflection/trace.ts';
  import MemoryUsed from '../../memory/MemoryUsed.svelte';
  import Markdown from '../markdown/Markdown.svelte';
  import Spinner from '../Spinner.svelte';
  import Attempts from './Attempts.svelte';
  import { describeCost, describeEdits, describeExtraCost, diffWords } from './captions.ts';
  import Disclosure from '../Disclosure.svelte';
  import GatePanel from './GatePanel.svelte';
  import Legend from './Legend.svelte';
  import Program from './Program.svelte';
  import StageName from './StageName.svelte';
  import StepTree from './StepTree.svelte';
  import Thinking from './Thinking.svelte';
  import Timeline from './Timeline.svelte';
  import Trust from './Trust.svelte';
  import Versions from './Versions.svelte';
  import './trace.css';

  type Props = ComponentProps<typeof Versions> &
    Omit<ComponentProps<typeof GatePanel>, 'tokens'> &
    Pick<ComponentProps<typeof Trust>, 'onCheck'>;

  let { trace, question, showDoubt, threshold, onThreshold, isLesson, onCheck, ...rest }: Props =
    $props();

  const OUTCOMES = {
    unreflected: { icon: Minus, title: 'No second thought.', hue: '--ink-soft' },
    kept: { icon: SearchCheck, title: 'Draft kept.', hue: '--draft' },
    repaired: { icon: Wrench, title: 'Repaired.', hue: '--revision' },
    revised: { icon: PenLine, title: 'Revised.', hue: '--revision' },
    offered: { icon: Columns2, title: 'Two versions.', hue: '--critique' },
    withheld: { icon: CircleHelp, title: 'Not known.', hue: '--doubt' },
    stopped: { icon: CircleSlash, title: 'Stopped.', hue: '--ink-soft' },
    failed: { icon: CircleSlash, title: 'This reply did not finish.', hue: '--danger' },
  };

  const { outcome, stages, confidence } = $derived(trace);
  const draft = $derived(draftOf(trace));
  const hasThoughtFirst = $derived(thoughtFirst(trace));
  const draftTokens = $derived(draft ? fullTokens(draft) : []);
  const hasTokens = $derived(stages.some(({ tokens }) => tokens.length > 0));

  /** A critique is shown while it is written, and afterwards if its revision is on offer. */
  const critique = $derived(
    stages.findLast(
      ({ id, stage }) =>
        (stage === 'critique' || stage === 'judge') &&
        (!outcome || id === proposedRevisionOf(trace)?.parentId),
    ),
  );

  const headline = $derived.by(() => {
    if (!outcome) return { icon: null, title: `${activityOf(trace)}…`, hue: '--ink-soft' };
    const onlyThought = outcome.kind === 'kept' && !trace.think && hasThoughtFirst;
    return onlyThought ? { ...OUTCOMES.kept, title: 'Thought first.' } : OUTCOMES[outcome.kind];
  });
  const reason = $derived.by(() => {
    if (!outcome) return stages.findLast(({ stage }) => stage === 'gate')?.text;
    return outcome.kind === 'failed' ? '' : outcome.reason;
  });
  const change = $derived.by(() => {
    const revision = proposedRevisionOf(trace) ?? stages.find(({ id }) => id === trace.answerId);
    if (revision?.stage !== 'revise' || ['kept', 'withheld'].includes(outcome?.kind ?? ''))
      return '';
    return describeEdits(diffWords(fullText(draft!), fullText(revision)));
  });

  const toggled = $state<Record<string, boolean>>({});
  /** A live panel starts open while the trace is written, and closes when it ends. */
  const panels = $derived(
    [
      { label: 'Program', body: program, has: stagesOf(trace, 'output'), isLive: false },
      { label: 'Attempts', body: attempts, has: stagesOf(trace, 'sample'), isLive: true },
      { label: 'Tree', body: tree, has: stagesOf(trace, 'step'), isLive: true },
      { label: 'Steps', body: steps, has: stages, isLive: false },
      { label: 'Entropy chart', body: chart, has: draftTokens, isLive: false },
    ]
      .filter(({ has }) => has.length > 0)
      .map((panel) => ({
        ...panel,
        open: toggled[panel.label] ?? (isLesson ? panel.body === chart : panel.isLive && !outcome),
      })),
  );
</script>

{#snippet program()}<Program output={stagesOf(trace, 'output').at(-1)!} />{/snippet}
{#snippet attempts()}<Attempts {trace} {question} />{/snippet}
{#snippet tree()}<StepTree {trace} />{/snippet}
{#snippet steps()}<Timeline {trace} />{/snippet}
{#snippet chart()}
  <GatePanel {trace} {question} tokens={draftTokens} {threshold} {onThreshold} {isLesson} />
{/snippet}

<div class="reply vstack" data-outcome={outcome?.kind ?? 'running'}>
  {#if confidence?.caution}
    <p class="icon-line caution inset"><TriangleAlert size={15} /> {confidence.caution}</p>
  {/if}
  {#if hasThoughtFirst}<Thinking {trace} {showDoubt} onBranch={rest.onBranch} />{/if}
  {#if draft}<Versions {trace} {question} {showDoubt} {...rest} />{/if}
  {#if !hasThoughtFirst}<Thinking {trace} {showDoubt} />{/if}
  <!-- The label is about the answer, and not about another version that the user has chosen. -->
  {#if confidence && (rest.chosenId ?? trace.answerId) === trace.answerId}
    <Trust {confidence} {onCheck} />
  {/if}
  {#if critique}
    <div class="critique inset stage-text muted" aria-busy={!critique.endReason}>
      <p class="hstack baseline spread">
        <StageName stage={critique} {trace} />
        {#if isCutShort(critique)}<small>{endingOf(critique)}</small>{/if}
      </p>
      <Markdown text={critique.text} />
    </div>
  {/if}
  <div>
    {#if trace.memory}<MemoryUsed memory={trace.memory} />{/if}
    <p class="icon-line" style:--icon-hue="var({headline.hue})">
      {#if headline.icon}<headline.icon size={15} />{:else}<Spinner size={15} />{/if}
      <span>
        <strong>{headline.title}</strong>
        {reason}
        {#if outcome}{change} {describeExtraCost(stages)}{/if}
      </span>
    </p>
    <div class="tools hstack wrap">
      <div>
        {#each panels as { label, open } (label)}
          <Disclosure {label} {open} onToggle={() => (toggled[label] = !open)} />
        {/each}
      </div>
      {#if hasTokens}<span class="cost caption numeric">{describeCost(stages)}</span>{/if}
      {#if showDoubt && draftTokens.length > 0}<Legend
          isLowerBound={Boolean(draft?.model?.server)}
        />{/if}
    </div>
  </div>
  {#each panels.filter(({ open }) => open) as { label, body } (label)}
    <!-- A panel that has had the focus stays open. -->
    <div class="inset" onfocusin={() => (toggled[label] = true)}>{@render body()}</div>
  {/each}
</div>

<style>
  .reply {
    position: relative;
    gap: 0.6rem;
  }

  .caution {
    --icon-hue: var(--doubt);

    color: var(--ink);
  }

  .critique p {
    margin: 0 0 0.25rem;
    font-family: var(--sans);
  }

  .tools {
    row-gap: 0;

    > div {
      margin-left: -0.25rem;
    }
  }

  .cost {
    flex: 1 0 auto;
  }
</style>
