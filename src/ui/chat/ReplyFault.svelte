<!-- @component Why a reply failed, with the ways to go on. -->
<script lang="ts">
  import type { FaultRecord } from '../../engine/fault.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { splitMessage } from '../../reflection/retrieval/long-paste.ts';
  import type { Trace } from '../../reflection/trace.ts';
  import type { ChatMessage } from '../../store/database.ts';
  import { isRetryable } from '../../store/models/fallbacks.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Fallbacks from '../models/Fallbacks.svelte';
  import { critic, generator } from '../models/slots.svelte.ts';
  import { attachText } from '../sources/attachments.svelte.ts';
  import { answer, send } from './actions.ts';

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

  /** Where a short message overflows, the system prompt or a passage is the cause. */
  const isLong = $derived(question.text.length > (failedStage?.model?.contextLength ?? 0) / 4);
  let attachedId = $state<string>();

  /** The question is asked again on a new branch, so the message stays as it was typed. */
  async function attachAsSource(): Promise<void> {
    const message = question;
    const parts = splitMessage(message.text);
    if (!(await attachText(message.conversationId, parts.source))) return;
    attachedId = message.id;
    if (parts.question) await send(message, parts.question);
  }
</script>

<FaultCard message={fault.message}>
  {#if isRetryable(fault.code)}
    <button class="button primary small" onclick={() => answer(question)}>Try again</button>
  {/if}
  {#if fault.code === 'context-overflow'}
    {#if attachedId === question.id}
      <span role="status">The text is attached as a source. Ask your question below.</span>
    {:else if isLong}
      <button class="button primary small" onclick={attachAsSource}>Attach it as a source</button>
    {/if}
  {:else if failedStage?.model}
    <Fallbacks code={fault.code} failed={failedStage.model} {target} onPick={answerWith} />
  {/if}
</FaultCard>
