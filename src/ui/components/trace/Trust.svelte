<!-- @component How far to trust the answer, in one word and one sentence. -->
<script lang="ts">
  import BadgeCheck from '@lucide/svelte/icons/badge-check';
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import Dices from '@lucide/svelte/icons/dices';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import { describeConfidence } from '../../../reflection/stages.ts';
  import type { Confidence } from '../../../reflection/trace.ts';
  import './trace.css';

  let { confidence, onCheck }: { confidence: Confidence; onCheck?: () => void } = $props();

  const LOOKS = {
    checked: { icon: BadgeCheck, hue: '--revision' },
    likely: { icon: CircleCheck, hue: '--draft' },
    unsure: { icon: CircleHelp, hue: '--doubt' },
    guess: { icon: Dices, hue: '--danger' },
  };
</script>

{#if confidence.level}
  {const look = $derived(LOOKS[confidence.level])}
  {const [label, why] = $derived(describeConfidence(confidence))}
  <div class="hstack wrap" data-confidence={confidence.level}>
    <p class="icon-line" style:--icon-hue="var({look.hue})">
      <look.icon size={15} />
      <span>
        <strong>{label}</strong>
        {why}
        {#if confidence.doubtful.length > 0}The model was unsure of what is underlined with dots.{/if}
      </span>
    </p>
    {#if confidence.isUnchecked && onCheck}
      <button class="button small" onclick={onCheck}>Check it</button>
    {/if}
  </div>
{/if}

<style>
  p {
    flex: 1 1 14rem;
  }
</style>
