<!-- @component Which arm of a blind test a reply was in, once that may be known. -->
<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import { isInBlindTest, type Reveal } from '../../lab/insights/blind.ts';
  import type { Trace } from '../../reflection/trace.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';

  let { trace, reveal }: { trace: Trace; reveal: Reveal | undefined } = $props();

  const counted = $derived.by(() => {
    if (!isInBlindTest(trace)) return 'It did not finish, so no thumb on it counts in the test.';
    if (!reveal) return '';
    if (!reveal.thumb) return 'You saw this before rating, so no thumb on it counts in the test.';
    return `Your blind thumb ${reveal.thumb} is counted.`;
  });
</script>

<p>
  <Eye size={15} />
  <span>
    <strong>Blind test: the {trace.blind?.arm} arm.</strong>
    {counted}
    <a href={hrefOf('insights', 'blind-test')}>See the results</a>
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

    :global(svg) {
      flex: none;
      height: 1.25rem;
    }
  }

  strong {
    color: var(--ink);
    font-weight: 600;
  }
</style>
