<!-- @component What is happening now; and afterwards why it reflected, what changed and the cost. -->
<script lang="ts">
  import CircleSlash from '@lucide/svelte/icons/circle-slash';
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import Minus from '@lucide/svelte/icons/minus';
  import PenLine from '@lucide/svelte/icons/pen-line';
  import SearchCheck from '@lucide/svelte/icons/search-check';
  import Wrench from '@lucide/svelte/icons/wrench';
  import { activityOf, draftOf, rivalOf } from '../../../reflection/stages.ts';
  import { fullText, type Trace } from '../../../reflection/trace.ts';
  import Spinner from '../Spinner.svelte';
  import { describeEdits, describeExtraCost, diffWords } from './captions.ts';

  let { trace }: { trace: Trace } = $props();

  const LOOKS = {
    unreflected: { icon: Minus, title: 'No second thought.', hue: '--ink-soft' },
    kept: { icon: SearchCheck, title: 'Draft kept.', hue: '--draft' },
    repaired: { icon: Wrench, title: 'Repaired.', hue: '--revision' },
    revised: { icon: PenLine, title: 'Revised.', hue: '--revision' },
    offered: { icon: Columns2, title: 'Two versions.', hue: '--critique' },
    stopped: { icon: CircleSlash, title: 'Stopped.', hue: '--ink-soft' },
    failed: { icon: CircleSlash, title: 'This reply did not finish.', hue: '--danger' },
  };

  const { outcome, stages } = $derived(trace);
  const look = $derived.by(() => {
    if (!outcome) return { icon: null, title: `${activityOf(trace)}…`, hue: '--ink-soft' };
    const thoughtFirst = outcome.kind === 'kept' && !trace.think && stages[0].stage === 'think';
    return thoughtFirst ? { ...LOOKS.kept, title: 'Thought first.' } : LOOKS[outcome.kind];
  });
  const reason = $derived.by(() => {
    if (!outcome) return stages.findLast(({ stage }) => stage === 'gate')?.text;
    return outcome.kind === 'failed' ? '' : outcome.reason;
  });
  const change = $derived.by(() => {
    const revision = rivalOf(trace) ?? stages.find(({ id }) => id === trace.answerId);
    if (revision?.stage !== 'revise' || outcome?.kind === 'kept') return '';
    return describeEdits(diffWords(fullText(draftOf(trace)!), fullText(revision)));
  });
</script>

<p class="summary" style:--hue="var({look.hue})">
  {#if look.icon}<look.icon size={15} />{:else}<Spinner size={15} />{/if}
  <span>
    <strong>{look.title}</strong>
    {reason}
    {#if outcome}{change} {describeExtraCost(stages)}{/if}
  </span>
</p>

<style>
  p {
    display: flex;
    gap: 0.45rem;
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    line-height: 1.25rem;
    overflow-wrap: anywhere;

    :global(svg) {
      flex: none;
      height: 1.25rem;
      color: var(--hue);
    }
  }

  strong {
    color: var(--hue);
    font-weight: 600;
  }
</style>
