<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Square from '@lucide/svelte/icons/square';
  import { MediaQuery } from 'svelte/reactivity';
  import { EFFORTS, isTestingBlind } from '../../store/chat/effort.ts';
  import { countSources, NEW_CHAT } from '../../store/sources/sources.ts';
  import GrowingText from '../components/GrowingText.svelte';
  import Lazy from '../components/Lazy.svelte';
  import { fieldKeys } from '../keys.ts';
  import { generator } from '../models/slots.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import Attach from '../sources/Attach.svelte';
  import { pendingAttachmentsOf, finishAttaching } from '../sources/attachments.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import ModeControl from './ModeControl.svelte';
  import { keepUnsent, readUnsent } from './state.svelte.ts';

  interface Props {
    conversationId: string | null;
    /** Resolves with whether the message was saved. */
    onSend: (text: string) => Promise<boolean>;
    /** Given while a reply is under way. */
    onStop?: () => void;
  }

  let { conversationId, onSend, onStop }: Props = $props();

  const THINK_MODES = [
    { id: 'off', label: 'Off', description: 'The model answers without thinking first.' },
    {
      id: 'auto',
      label: 'Auto',
      description: 'The model thinks only when its answer is in doubt.',
    },
    { id: 'on', label: 'On', description: 'The model thinks before it answers. Slower.' },
  ] as const;

  const touch = new MediaQuery('pointer: coarse');

  let text = $derived(readUnsent(conversationId));
  const owner = $derived(conversationId ?? NEW_CHAT);
  let field: GrowingText;
  let sending = false;
  let pasted = $state('');

  const model = $derived(generator.state.status === 'ready' ? generator.state.model : null);
  // No character takes more than three tokens, so a shorter message need not be counted.
  const mayBeTooLong = $derived(model !== null && text.length > model.info.contextLength / 4);
  const sourceCount = stored(() => countSources.bind(null, owner));

  const { strategy, think } = $derived(preferences.current);
  /** A strategy that was chosen in the settings. It stays listed, so the user can go back to it. */
  let otherStrategy = $state.raw<(typeof EFFORTS)[number]>();
  const efforts = $derived(otherStrategy ? [...EFFORTS, otherStrategy] : EFFORTS);
  const effort = $derived(efforts.find(({ id }) => id === strategy));
  const isBlind = $derived(isTestingBlind(preferences.current));

  $effect(() => {
    if (!effort) void attempt('load the strategies', listOtherStrategy());
  });

  async function listOtherStrategy(): Promise<void> {
    const { CHOICES } = await import('../../store/chat/strategy-choices.ts');
    if (!effort) otherStrategy = CHOICES.find(({ id }) => id === strategy);
  }

  // The model is idle while the user types. Nothing is lost if this fails.
  const isTyping = $derived(text !== '');
  $effect(() => {
    if (!model || !isTyping || strategy === 'none') return;
    const own = model;
    import('../../reflection/triage.ts').then(({ warmTriage }) => warmTriage(own)).catch(() => {});
  });

  $effect(() => {
    void conversationId;
    // On a phone, focus would raise the keyboard over the page.
    if (!touch.current) field.focus();
  });

  function write(value: string): void {
    text = value;
    keepUnsent(conversationId, value);
  }

  function onpaste({ clipboardData }: ClipboardEvent): void {
    // A text field turns every line ending into a line feed.
    const fresh = (clipboardData?.getData('text/plain') ?? '').replace(/\r\n?/g, '\n');
    if (fresh.length > pasted.length || !text.includes(pasted)) pasted = fresh;
  }

  function keepQuestion(question: string): void {
    write(question);
    field.focus();
  }

  async function send(): Promise<void> {
    if (onStop || sending || !text.trim()) return;
    sending = true;
    if (pendingAttachmentsOf(owner).length === 0 || (await waitForFiles())) {
      const message = text;
      write('');
      if (!(await onSend(message))) write(message + text);
    }
    sending = false;
  }

  /** The message stays in its field meanwhile, and is not sent if the user has left this chat. */
  async function waitForFiles(): Promise<boolean> {
    const waiting = owner;
    return (await finishAttaching(waiting)) && owner === waiting && text.trim() !== '';
  }
</script>

<div class="column">
  <div class="composer">
    {#if sourceCount.current || pendingAttachmentsOf(owner).length > 0}
      <Lazy
        load={() => import('../sources/AttachmentList.svelte')}
        props={{ conversationId: owner }}
      />
    {/if}
    {#if model && mayBeTooLong}
      <Lazy
        load={() => import('./LongPaste.svelte')}
        props={{ model, conversationId: owner, text, pasted, onAttached: keepQuestion }}
      />
    {/if}
    <GrowingText
      bind:this={field}
      bind:value={() => text, write}
      aria-label="Message"
      placeholder="Ask anything"
      enterkeyhint="send"
      data-main-field
      {onpaste}
      onkeydown={fieldKeys(send, onStop)}
    />
    {#if model?.info.thinking}
      <div class="controls hstack">
        <ModeControl
          name="Think"
          label="Think"
          options={THINK_MODES}
          value={think}
          onChange={(mode) => preferences.change({ think: mode })}
          hint={THINK_MODES.find(({ id }) => id === think)?.description}
          isNameNeeded
        />
      </div>
    {/if}
    <div class="controls hstack">
      <ModeControl
        name="Reflect"
        label="Reflection"
        options={efforts}
        value={strategy}
        onChange={(id) => preferences.change({ strategy: id })}
        link={isBlind ? { text: 'Blind test', href: hrefOf('insights') } : undefined}
        hint={isBlind ? 'Half of the replies, by chance, are plain.' : effort?.description}
      />
      <span class="attach"><Attach conversationId={owner} /></span>
      <button
        class="button primary icon"
        aria-label={onStop ? 'Stop' : 'Send'}
        title={onStop ? 'Stop (Esc)' : 'Send (Enter)'}
        aria-disabled={!onStop && !text.trim()}
        onclick={onStop ?? send}
      >
        {#if onStop}<Square size={12} fill="currentColor" />{:else}<ArrowUp size={18} />{/if}
      </button>
    </div>
  </div>
</div>

<style>
  .composer {
    position: relative;
    margin-bottom: 1rem;
    padding: 0.85rem 0.65rem 0.6rem 1rem;
    border: 1px solid var(--line);
    border-radius: 18px;
    background: var(--card);
    box-shadow: 0 2px 14px rgb(0 0 0 / 0.05);
    container-type: inline-size;

    &:has(:global(textarea:focus)) {
      border-color: var(--line-strong);
    }
  }

  .controls {
    margin-top: 0.65rem;

    & + & {
      margin-top: 0.15rem;
    }
  }

  /* Large text needs a second line. */
  @container (width < 17rem) {
    .controls {
      flex-wrap: wrap;
    }
  }

  .attach {
    display: flex;
    margin-inline: auto -0.4rem;
  }

  button.icon {
    flex: none;
    width: 2.25rem;
    border-radius: 50%;

    &[aria-disabled='true'] {
      opacity: 0.3;
      cursor: default;
    }
  }
</style>
