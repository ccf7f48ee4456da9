<script lang="ts">
  import { parseModelName, specKey, type ModelSpec } from '../../../models/spec.ts';
  import { messageOf } from '../../../reflection/fault.ts';
  import { device, specFor } from '../../models/device.svelte.ts';
  import OfferDetails from '../../models/OfferDetails.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import { inBrowser } from '../browser-models.ts';
  import Fields from '../parts/Fields.svelte';
  import Note from '../parts/Note.svelte';
  import Select from '../parts/Select.svelte';
  import Choice from './Choice.svelte';
  import TextAction from './TextAction.svelte';

  interface Props {
    models: ModelSpec[];
    critic: ModelSpec | null;
    /** The run that the form repeats. */
    earlier?: { models: ModelSpec[]; critic: ModelSpec | null };
    /** On offer ahead of the catalogue. */
    featured?: { spec: ModelSpec; summary: string }[];
    nameOf: (spec: ModelSpec) => string;
    criticField: { label: string; help: string; without: string };
  }

  let {
    models = $bindable(),
    critic = $bindable(),
    earlier,
    featured = [],
    nameOf,
    criticField,
  }: Props = $props();

  let added = $state([...models, ...(critic ? [critic] : [])]);
  let typed = $state('');
  let mistake = $state('');

  const known = $derived.by(() => {
    const offered = [...featured, ...device.offers].map(({ spec }) => spec);
    const specs = [...offered, ...preferences.current.usedModels, ...added];
    return new Map(specs.map((spec) => [specKey(spec), spec]));
  });

  function include(spec: ModelSpec, wanted: boolean): void {
    const others = models.filter((model) => specKey(model) !== specKey(spec));
    models = wanted ? [...others, spec] : others;
  }

  function add(): void {
    try {
      const spec = specFor(parseModelName(typed));
      added.push(spec);
      include(spec, true);
      [typed, mistake] = ['', ''];
    } catch (error) {
      mistake = messageOf(error);
    }
  }
</script>

{#each earlier ? [...earlier.models, earlier.critic] : [] as model, index (index)}
  {#if model && !inBrowser(model)}
    <Note>{model.id} is a folder, which this browser cannot load. Choose another model.</Note>
  {/if}
{/each}
<Fields least="16rem">
  {#each known as [key, spec] (key)}
    {const offer = $derived(device.offers.find((each) => specKey(each.spec) === key))}
    {const feature = $derived(featured.find((each) => specKey(each.spec) === key))}
    <Choice
      label={nameOf(spec)}
      checked={models.some((model) => specKey(model) === key)}
      onchange={({ currentTarget }) => include(spec, currentTarget.checked)}
    >
      {#if offer}<OfferDetails {offer} />{:else}{feature?.summary ??
          `${spec.id}, from the hub`}{/if}
    </Choice>
  {/each}
</Fields>
<Fields least="16rem">
  <TextAction
    label="Another model from the hub"
    help="Add @revision to pin a version."
    action="Add"
    bind:value={typed}
    onSubmit={add}
  />
  <Select
    label={criticField.label}
    help={criticField.help}
    options={[
      [null, criticField.without],
      ...[...known].map(([key, spec]) => [key, nameOf(spec)] as const),
    ]}
    value={critic && specKey(critic)}
    onChange={(key) => (critic = key === null ? null : known.get(key)!)}
  />
</Fields>
{#if mistake}<Note mistake>{mistake}</Note>{/if}
