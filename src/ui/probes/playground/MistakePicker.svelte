<script lang="ts">
  import {
    isSameChain,
    nearestChain,
    wrongChainsFor,
  } from '../../../lab/probes/playground/problems.ts';
  import { cleanChain, isClean, type Setup } from '../../../lab/probes/playground/setup.ts';
  import type { WrongChain } from '../../../lab/probes/problem.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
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

  function kindOf({ mistake }: WrongChain): string {
    const words = mistake?.kind ?? 'another mistake';
    return words.charAt(0).toUpperCase() + words.slice(1);
  }

  function placeName({ mistake }: WrongChain): string {
    return mistake ? `Step ${mistake.step + 1} of ${mistake.steps}` : 'Not known';
  }

  function plant(next: WrongChain): void {
    // Only a chain of the person's own would be lost.
    if (kind === OWN) playground.replace({ ...setup, chain: next });
    else playground.edit({ ...setup, chain: next });
  }

  function chooseKind(wanted: string): void {
    const ofKind = offered.filter((each) => kindOf(each) === wanted);
    const like = { kind: ofKind.at(0)?.mistake?.kind ?? null, step: chain.mistake?.step ?? 0 };
    plant(nearestChain(ofKind, like) ?? cleanChain(question.clean ?? ''));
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
