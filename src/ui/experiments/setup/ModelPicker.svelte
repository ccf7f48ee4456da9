<script lang="ts">
  import { displayName } from '../../../models/catalogue.ts';
  import { parseModelName, specKey, type ModelSpec } from '../../../models/spec.ts';
  import { messageOf } from '../../../reflection/fault.ts';
  import { device, specFor } from '../../models/device.svelte.ts';
  import OfferDetails from '../../models/OfferDetails.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import Fields from '../parts/Fields.svelte';
  import Note from '../parts/Note.svelte';
  import Select from '../parts/Select.svelte';
  import Choice from './Choice.svelte';
  import type { Form } from './form.ts';
  import TextAction from './TextAction.svelte';

  let { form = $bindable() }: { form: Form } = $props();

  let added = $state([...form.models, ...(form.critic ? [form.critic] : [])]);
  let typed = $state('');
  let mistake = $state('');

  const known = $derived.by(() => {
    const offered = device.offers.map(({ spec }) => spec);
    const specs = [...offered, ...preferences.current.usedModels, ...added];
    return new Map(specs.map((spec) => [specKey(spec), spec]));
  });

  function nameOf({ id, revision }: ModelSpec): string {
    return displayName(id) + (revision === 'main' ? '' : `@${revision}`);
  }

  function include(spec: ModelSpec, wanted: boolean): void {
    const others = form.models.filter((model) => specKey(model) !== specKey(spec));
    form.models = wanted ? [...others, spec] : others;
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

<Fields least="16rem">
  {#each known as [key, spec] (key)}
    {const offer = $derived(device.offers.find((each) => specKey(each.spec) === key))}
    <Choice
      label={nameOf(spec)}
      checked={form.models.some((model) => specKey(model) === key)}
      onchange={({ currentTarget }) => include(spec, currentTarget.checked)}
    >
      {#if offer}<OfferDetails {offer} />{:else}{spec.id}, from the hub{/if}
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
    label="Critic"
    help="It reviews and judges the answers. A second model takes more memory."
    options={[
      [null, 'Each model reviews itself'],
      ...[...known].map(([key, spec]) => [key, nameOf(spec)] as const),
    ]}
    value={form.critic && specKey(form.critic)}
    onChange={(key) => (form.critic = key === null ? null : known.get(key)!)}
  />
</Fields>
{#if mistake}<Note mistake>{mistake}</Note>{/if}
