<script lang="ts">
  import { specKey, type ModelName, type ModelSpec } from '../../engine/spec.ts';
  import Choice from '../components/Choice.svelte';
  import Fields from '../components/Fields.svelte';
  import Note from '../components/Note.svelte';
  import Select from '../components/Select.svelte';
  import { inBrowser } from './kind.ts';
  import { device, refreshClassroomModels, specFor } from '../models/device.svelte.ts';
  import FolderField from '../models/FolderField.svelte';
  import HubField from '../models/HubField.svelte';
  import OfferDetails from '../models/OfferDetails.svelte';
  import OfferList from '../models/OfferList.svelte';
  import PairAdvice from '../models/PairAdvice.svelte';

  interface Props {
    models: ModelSpec[];
    critic: ModelSpec | null;
    /** The run that the form repeats. */
    earlier?: { models: ModelSpec[]; critic: ModelSpec | null };
    /** Models to show in the short list, whatever their place in the catalogue. */
    featured?: ModelSpec[];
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
  void refreshClassroomModels();

  const { offers } = $derived(device);
  const pinned = $derived([...featured, ...added]);
  const known = $derived.by(() => {
    const offered = offers.filter(({ obstacle }) => !obstacle?.isBlocking).map(({ spec }) => spec);
    const specs = [...offered, ...pinned, ...(critic ? [critic] : [])];
    return new Map(specs.map((spec) => [specKey(spec), spec]));
  });

  function include(spec: ModelSpec, wanted: boolean): void {
    const others = models.filter((model) => specKey(model) !== specKey(spec));
    models = wanted ? [...others, spec] : others;
  }

  function add(spec: ModelSpec): void {
    added.push(spec);
    include(spec, true);
  }

  const addNamed = (name: ModelName): void => add(specFor(name));
</script>

{#each earlier ? [...earlier.models, earlier.critic] : [] as model, index (index)}
  {#if model && !inBrowser(model)}
    <Note>
      {model.id} is a file or folder, which this browser cannot load. Choose another model.
    </Note>
  {/if}
{/each}
<Fields minWidth="16rem">
  <OfferList {offers} {pinned} chosen={models}>
    {#snippet row(offer)}
      <Choice
        label={nameOf(offer.spec)}
        checked={models.some((model) => specKey(model) === specKey(offer.spec))}
        onchange={({ currentTarget }) => include(offer.spec, currentTarget.checked)}
      >
        <OfferDetails {offer} />
      </Choice>
    {/snippet}
  </OfferList>
</Fields>
<Fields minWidth="16rem">
  <HubField
    label="Another model from the hub"
    help="Add :Q4_K_M for a GGUF file, and @revision to pin a version."
    action="Add"
    onName={addNamed}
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
<FolderField onAdded={addNamed} />
{#if critic}
  {#each models as generator (specKey(generator))}
    <PairAdvice
      {generator}
      {critic}
      onPick={(pair) => {
        include(generator, false);
        add(pair.generator);
        critic = pair.critic;
      }}
    />
  {/each}
{/if}
