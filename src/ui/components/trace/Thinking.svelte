<!-- @component The model's thinking: open while it is written, and folded once the answer begins. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { isThinkingOn } from '../../../reflection/settings.ts';
  import { thoughtsOf } from '../../../reflection/stages.ts';
  import { explainCutOff } from '../../../reflection/strategies/wait.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import { describeThinking } from './captions.ts';
  import Disclosure from '../Disclosure.svelte';
  import Tail from './Tail.svelte';
  import Thought from './Thought.svelte';
  import type Version from './Version.svelte';

  interface Props extends Pick<ComponentProps<typeof Version>, 'showDoubt' | 'onBranch'> {
    trace: Trace;
  }

  let { trace, showDoubt, onBranch }: Props = $props();

  const thoughts = $derived(thoughtsOf(trace));
  /** Whether no answer has come of the thinking yet. */
  const isAlone = $derived(['think', 'trial'].includes(trace.stages.at(-1)?.stage ?? ''));
  const isLive = $derived(isAlone && !trace.outcome);
  /** Only the built-in thinking mode needs this. A strategy that thinks says it in its outcome. */
  const cutOff = $derived(isThinkingOn(trace.think) && thoughts[0] && explainCutOff(thoughts[0]));
  let toggled = $state<boolean>();
  const open = $derived(toggled ?? isAlone);
</script>

{#if thoughts.length > 0}
  <div class="thinking">
    <Disclosure
      label={isLive ? 'Thinking…' : describeThinking(thoughts)}
      {open}
      onToggle={() => (toggled = !open)}
    />
    {#if open}
      <Tail label="Thinking" live={isLive} height="14rem">
        <!-- Thinking that has had the focus stays open. -->
        <div class="thoughts" onfocusin={() => (toggled = true)}>
          {#each thoughts as stage, index (stage.id)}
            {const canBranch = $derived(isThinkingOn(trace.think) && index === 0)}
            <Thought
              {stage}
              {showDoubt}
              onBranch={canBranch && onBranch ? (...pick) => onBranch(stage, ...pick) : undefined}
            />
          {/each}
        </div>
      </Tail>
      {#if cutOff}<p class="caption">{cutOff}</p>{/if}
    {/if}
  </div>
{/if}

<style>
  .thinking {
    justify-self: start;
    max-width: 100%;
    border-radius: var(--radius-small);
    background: var(--panel);

    &:has(:global([aria-expanded='true'])) {
      justify-self: stretch;
      padding: 0.2rem 0.3rem;
      border-radius: var(--radius);
    }
  }

  /* The padding leaves room for the focus outline. */
  .thoughts {
    padding: 0.45rem 0.6rem 0;
  }

  p {
    margin: 0.2rem 0.6rem 0.3rem;
  }
</style>
