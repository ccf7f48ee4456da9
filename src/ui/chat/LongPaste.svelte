<!-- @component Offers to make a source of a message that the model's context window cannot hold. -->
<script lang="ts">
  import type { LanguageModel, Message } from '../../engine/model.ts';
  import { maxPromptTokens, promptLength } from '../../reflection/context-window.ts';
  import { splitMessage } from '../../reflection/retrieval/long-paste.ts';
  import { historyOf } from '../../store/chat/history.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { attachText } from '../sources/attachments.svelte.ts';

  interface Props {
    model: LanguageModel;
    conversationId: string;
    text: string;
    /** The longest text that was pasted into the message. */
    pasted: string;
    onAttached: (question: string) => void;
  }

  let { model, conversationId, text, pasted, onAttached }: Props = $props();

  const DEBOUNCE_MS = 200;

  let isTooLong = $state(false);
  let isAttaching = $state(false);

  $effect(() => {
    const { systemPrompt, maxTokens } = preferences.current;
    const message: Message = { role: 'user', content: text };
    const [counter, max] = [model, maxPromptTokens(model, { maxTokens })];
    let isCurrent = true;
    const timer = setTimeout(async () => {
      // A model that cannot count cannot answer either, and sending the message will say why.
      const length = await promptLength(counter, historyOf(systemPrompt, [message])).catch(() => 0);
      if (isCurrent) isTooLong = length > max;
    }, DEBOUNCE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });

  async function attach(): Promise<void> {
    const [owner, before] = [conversationId, text];
    const { source, question } = splitMessage(text, pasted);
    isAttaching = true;
    const isAttached = await attachText(owner, source).finally(() => (isAttaching = false));
    if (!isAttached || owner !== conversationId) return;
    // The user may have gone on typing meanwhile.
    if (text === before) onAttached(question);
    else if (text.includes(source)) onAttached(text.replace(source, '').trim());
  }
</script>

{#if isTooLong}
  <p class="inset hstack wrap text-sm" role="status">
    <span>
      This text is too long for the model to read at once. As a source, it is searched for the
      passages that your question needs.
    </span>
    <button class="button primary small" disabled={isAttaching} onclick={attach}>
      Attach it as a source
    </button>
  </p>
{/if}

<style>
  p {
    gap: 0.4rem 0.75rem;
    margin: -0.2rem 0 0.65rem -0.35rem;
    padding: 0.5rem 0.6rem 0.5rem 0.75rem;
  }

  span {
    flex: 1 1 16rem;
  }
</style>
