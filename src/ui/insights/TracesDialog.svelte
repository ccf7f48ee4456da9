<!-- @component The replies behind a figure, newest first, and behind each its whole trace. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Reply as Counted } from '../../lab/insights/replies.ts';
  import type { OutcomeKind } from '../../reflection/trace.ts';
  import type { ChatMessage } from '../../store/database.ts';
  import Bubble from '../components/Bubble.svelte';
  import ItemBrowser from '../components/ItemBrowser.svelte';
  import ItemRow from '../components/ItemRow.svelte';
  import SavedTrace from '../components/SavedTrace.svelte';
  import Select from '../components/Select.svelte';
  import Reply from '../components/trace/Reply.svelte';
  import { formatCount, formatDuration } from '../format.ts';
  import { preferences } from '../preferences.svelte.ts';
  import JudgeReason from './judge/JudgeReason.svelte';
  import { showInChat, type Opening } from './opening.ts';
  import { dayText, strategyName } from './wording.ts';

  interface Props {
    opening: Opening;
    messages: Map<string, ChatMessage>;
    onClose: () => void;
  }

  let { opening, messages, onClose }: Props = $props();

  const OUTCOMES: Record<OutcomeKind, string> = {
    unreflected: 'No second thought',
    kept: 'Draft kept',
    repaired: 'Repaired',
    revised: 'Revised',
    offered: 'Two versions',
    stopped: 'Stopped',
    failed: 'Failed',
  };
  const CHANGES = { better: 'Better', same: 'No better', worse: 'Worse' };

  /** The first that has any reply, until the person picks another. */
  let group = $derived(
    Math.max(
      0,
      opening.groups.findIndex(([, replies]) => replies.length > 0),
    ),
  );
  let search = $state('');

  // What is listed stays as it was opened, so that a reply deleted meanwhile cannot shift the list.
  const known = untrack(() => messages);
  const questionOf = ({ id }: Counted): string =>
    known.get(known.get(id)?.parentId ?? '')?.text ?? '';

  const entries = $derived.by(() => {
    const wanted = search.trim().toLowerCase();
    return opening.groups[group][1]
      .filter((reply) => !wanted || questionOf(reply).toLowerCase().includes(wanted))
      .map((item) => ({ item }))
      .reverse();
  });

  function viewsOf({ thumb, reveal, change, changeBy }: Counted): string {
    const rating = reveal?.thumb ? `Thumb ${reveal.thumb}, blind` : thumb && `Thumb ${thumb}`;
    const judged =
      change && `${CHANGES[change]}, by ${changeBy === 'person' ? 'you' : 'the checks'}`;
    return [rating, judged].filter(Boolean).join(' · ');
  }
</script>

<ItemBrowser title={opening.title} {entries} bind:search {onClose}>
  {#snippet controls()}
    <Select
      label="Show"
      options={opening.groups.map(
        ([label, replies], index) => [index, `${label} (${formatCount(replies.length)})`] as const,
      )}
      value={group}
      onChange={(index) => (group = index)}
    />
  {/snippet}
  {#snippet row({ item })}
    <ItemRow question={questionOf(item)} figure={formatDuration(item.draftMs + item.extraMs)}>
      <span><i>{dayText(item.createdAt)}</i></span>
      <span><i>{strategyName(item.strategy)}</i> {OUTCOMES[item.outcome]}</span>
      <span>{viewsOf(item)}</span>
    </ItemRow>
  {/snippet}
  {#snippet detail({ item })}
    {const [question, message] = $derived([questionOf(item), known.get(item.id)!])}
    <Bubble text={question} />
    <SavedTrace id={item.id}>
      {#snippet children(trace)}
        <Reply
          {trace}
          {question}
          chosenId={message.chosenId}
          showDoubt={preferences.current.showDoubt}
        />
        <JudgeReason traceId={trace.id} />
      {/snippet}
    </SavedTrace>
    <div class="button-row">
      <button class="button small" onclick={() => showInChat(message)}>Open in its chat</button>
    </div>
  {/snippet}
</ItemBrowser>
