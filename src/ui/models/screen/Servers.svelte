<!-- @component Finds the models of a server on this device, and lists those that were used before. -->
<script lang="ts">
  import { displayName } from '../../../engine/catalogue.ts';
  import { describeServerLimits } from '../../../engine/external/openai/reference.ts';
  import { messageOf } from '../../../engine/fault.ts';
  import type { ModelSpec } from '../../../engine/spec.ts';
  import { corsFixes, findServerModels } from '../../../store/models/servers.ts';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import TextAction from '../../components/TextAction.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import { rolesOf, type Chooser } from '../chooser.svelte.ts';
  import { describeOrigin } from '../describe.ts';
  import { critic, generator } from '../slots.svelte.ts';
  import Card from './Card.svelte';

  let { chooser }: { chooser: Chooser } = $props();

  let address = $state('');
  let isSearching = $state(false);
  let mistake = $state('');
  let found = $state.raw<ModelSpec[]>([]);

  const used = $derived(preferences.current.usedModels.filter(({ device }) => device === 'server'));
  const isUsed = (spec: ModelSpec): boolean => used.some(({ id }) => id === spec.id);
  // A card keeps its place when its model is chosen.
  const specs = $derived([
    ...found,
    ...used
      .filter((spec) => !found.some(({ id }) => id === spec.id))
      .sort((a, b) => a.id.localeCompare(b.id)),
  ]);

  async function search(): Promise<void> {
    if (isSearching) return;
    [isSearching, mistake, found] = [true, '', []];
    try {
      found = await findServerModels(address, location.origin);
    } catch (error) {
      mistake = messageOf(error);
    } finally {
      isSearching = false;
    }
  }

  function limitsOf({ id }: ModelSpec): string[] {
    for (const { state } of [generator, critic]) {
      if (state.status === 'ready' && state.spec.id === id) {
        return describeServerLimits(state.model.info);
      }
    }
    return [];
  }

  function forget({ id }: ModelSpec): void {
    for (const slot of [generator, critic]) slot.forgetDeleted((spec) => spec.id === id);
    const usedModels = preferences.current.usedModels.filter((spec) => spec.id !== id);
    preferences.change({ usedModels });
    found = found.filter((spec) => spec.id !== id);
  }
</script>

<Section
  title="Servers on this device"
  help="A model that you already run in Ollama, LM Studio, llama.cpp or vLLM can answer or review."
>
  <TextAction
    label="Server address"
    help="On localhost or 127.0.0.1 only, so that nothing leaves this device."
    action={isSearching ? 'Looking…' : 'Find models'}
    placeholder="http://localhost:11434/v1"
    bind:value={() => address, (text) => ([address, mistake] = [text, ''])}
    onSubmit={search}
  />
  {#if mistake}<Note mistake>{mistake}</Note>{/if}

  {#if specs.length > 0}
    <ul class="vstack" aria-label="Models on servers">
      {#each specs as spec (spec.id)}
        <Card name={displayName(spec.id)} badges={rolesOf(({ id }) => id === spec.id)}>
          {#snippet actions()}
            <button class="button small" onclick={() => chooser.load(generator, spec)}>
              Use as model
            </button>
            <button class="button small" onclick={() => chooser.load(critic, spec)}>
              Use as critic
            </button>
            {#if isUsed(spec)}
              <button class="button small" onclick={() => forget(spec)}>Forget</button>
            {/if}
          {/snippet}
          <Note>{[`${describeOrigin(spec, null)}.`, ...limitsOf(spec)].join(' ')}</Note>
        </Card>
      {/each}
    </ul>
  {/if}

  <details class="text-md break-words" open={mistake.includes('CORS')}>
    <summary>If a server refuses this page (CORS)</summary>
    <dl class="vstack">
      {#each corsFixes(location.origin) as { server, port, fix } (server)}
        <div>
          <dt><strong>{server}</strong> <span class="muted">usually on port {port}</span></dt>
          <dd>{fix}</dd>
        </div>
      {/each}
    </dl>
  </details>
</Section>

<style>
  ul,
  dd {
    margin: 0;
    padding: 0;
  }

  summary {
    cursor: pointer;
  }

  dl {
    margin: 0.5rem 0 0;
  }
</style>
