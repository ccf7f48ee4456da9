<!--
@component Picks a planted mistake, and lets the user edit the chain and mark a mistake in it.
-->
<script lang="ts">
  import Highlighter from '@lucide/svelte/icons/highlighter';
  import {
    isSameChain,
    nearestChain,
    wrongChainsFor,
  } from '../../../lab/probes/playground/problems.ts';
  import {
    cleanChain,
    isClean,
    mistakeAt,
    withChainText,
    type Setup,
  } from '../../../lab/probes/playground/setup.ts';
  import type { WrongChain } from '../../../lab/probes/problem.ts';
  import { capitalised, truncate } from '../../../reflection/text/words.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import MarkedField from './MarkedField.svelte';
  import { playground } from './playground.svelte.ts';

  let { setup }: { setup: Setup } = $props();

  const NONE = 'None: a right chain';
  const OWN = 'As you wrote it';

  const { source, protocol, question, chain } = $derived(setup);
  const offered = $derived(wrongChainsFor({ source, protocol, question }));
  const current = $derived(offered.find((each) => isSameChain(each, chain)));
  const kind = $derived(current ? kindOf(current) : isClean(chain) ? NONE : OWN);
  const kinds = $derived([...new Set([NONE, ...offered.map(kindOf), kind])]);
  const places = $derived(offered.filter((each) => kindOf(each) === kind));
  const marked = $derived(
    chain.mistake && chain.text.slice(chain.mistake.start, chain.mistake.end),
  );

  let field: HTMLElement;
  let wasUnselected = $state(false);

  function kindOf({ mistake }: WrongChain): string {
    return capitalised(mistake?.kind ?? 'another mistake');
  }

  function placeName({ mistake }: WrongChain): string {
    return mistake ? `Step ${mistake.step + 1} of ${mistake.steps}` : 'Not known';
  }

  function plant(next: WrongChain): void {
    // Only a chain of the user's own would be lost.
    if (kind === OWN) playground.replace({ ...setup, chain: next });
    else playground.edit({ ...setup, chain: next });
  }

  function chooseKind(wanted: string): void {
    const ofKind = offered.filter((each) => kindOf(each) === wanted);
    const like = { kind: ofKind.at(0)?.mistake?.kind ?? null, step: chain.mistake?.step ?? 0 };
    plant(nearestChain(ofKind, like) ?? cleanChain(question.clean ?? ''));
  }

  function edit(changes: Partial<Setup['chain']>): void {
    wasUnselected = false;
    playground.edit({ ...setup, chain: { ...chain, ...changes } });
  }

  function markSelection(): void {
    const { selectionStart, selectionEnd } = field.querySelector('textarea')!;
    const mistake = mistakeAt(chain.text, { start: selectionStart, end: selectionEnd });
    if (mistake) edit({ mistake });
    else wasUnselected = true;
  }
</script>

<Fields minWidth="9rem">
  <Select
    label="Kind of mistake"
    options={kinds.map((name) => [name, name] as const)}
    value={kind}
    onChange={chooseKind}
  />
  {#if current}
    <Select
      label="Where it goes"
      options={places.map((each, at) => [at, placeName(each)] as const)}
      value={places.indexOf(current)}
      onChange={(at) => plant(places[at])}
    />
  {/if}
</Fields>
{#if offered.length === 0}
  <Note>
    {#if protocol === 'maths'}
      To have mistakes planted for you, choose “{NONE}” and write a solution whose sums follow from
      the question, such as 3 + 4 = 7.
    {:else}
      The question has been edited, so write its mistake into the chain yourself.
    {/if}
  </Note>
{/if}

<div bind:this={field}>
  <MarkedField
    label="Chain of thought"
    value={chain.text}
    mark={chain.mistake}
    onEdit={(text, caret) => playground.edit(withChainText(setup, text, caret))}
  />
  <div class="marking hstack wrap">
    <span class="truncated caption" role="status">
      {#if wasUnselected}
        Select some of the chain first.
      {:else if marked}
        Marked: “{truncate(marked, 40)}”
      {:else}
        Nothing is marked.
      {/if}
    </span>
    <button type="button" class="button quiet small" onclick={markSelection}>
      <Highlighter size={14} /> Mark the selection
    </button>
    <button
      type="button"
      class="button quiet small"
      disabled={!chain.mistake}
      onclick={() => edit({ mistake: null })}
    >
      Unmark
    </button>
  </div>
</div>
<MarkedField
  label="Planted answer"
  placeholder="None"
  value={chain.answer}
  isCode={protocol.startsWith('code')}
  onEdit={(answer) => edit({ answer })}
/>

<style>
  .marking {
    gap: 0;
    margin-top: 0.2rem;
  }

  span {
    flex: 1 1 4rem;
  }
</style>
