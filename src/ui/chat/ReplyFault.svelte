<script lang="ts">
  import type { ModelSpec } from '../../engine/spec.ts';
  import type { FaultRecord } from '../../engine/fault.ts';
  import type { Trace } from '../../reflection/trace.ts';
  import type { ChatMessage } from '../../store/message-tree.ts';
  import Fallbacks from '../models/Fallbacks.svelte';
  import { mayPassOnRetry } from '../models/fit/fallbacks.ts';
  import { critic, generator } from '../models/slots.svelte.ts';
  import FaultCard from '../parts/FaultCard.svelte';
  import { navigate } from '../shell/router.svelte.ts';
  import { answer } from './actions.ts';
  import { keepUnsent, readUnsent } from './unsent.ts';

  let { trace, fault, question }: { trace: Trace; fault: FaultRecord; question: ChatMessage } =
    $props();

  const failedStage = $derived(
    trace.stages.findLast(({ endReason }) => endReason === 'failed') ??
      trace.stages.findLast(({ model }) => model),
  );

  const target = $derived.by(() => {
    const wasCritic =
      ['critique', 'judge', 'rate'].includes(failedStage?.stage ?? '') ||
      failedStage?.model?.id !== trace.stages[0]?.model?.id;
    return wasCritic && critic.state.spec ? critic : generator;
  });

  function answerWith(spec: ModelSpec): void {
    void target.load(spec);
    void answer(question);
  }

  function moveToNewChat(): void {
    keepUnsent(null, [readUnsent(null), question.text].filter(Boolean).join('\n\n'));
    navigate('chat');
  }
</script>

<FaultCard message={fault.message}>
  {#if mayPassOnRetry(fault.code)}
    <button class="button primary small" onclick={() => answer(question)}>Try again</button>
  {/if}
  {#if fault.code === 'context-overflow'}
    <button class="button primary small" onclick={moveToNewChat}>
      Take this message to a new chat
    </button>
  {:else if failedStage?.model}
    <Fallbacks code={fault.code} failed={failedStage.model} {target} onPick={answerWith} />
  {/if}
</FaultCard>
