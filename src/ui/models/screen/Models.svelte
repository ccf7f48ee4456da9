<!-- @component The Models screen. -->
<script lang="ts">
  import { displayName } from '../../../engine/catalogue.ts';
  import { formatBytes } from '../../../store/bytes.ts';
  import { memoryBudget, memoryOf, memoryOfAll, processorOf } from '../../../store/models/fit.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Page from '../../components/Page.svelte';
  import Section from '../../components/Section.svelte';
  import OfflineStatus from '../../offline/OfflineStatus.svelte';
  import { Chooser } from '../chooser.svelte.ts';
  import { describeRoute } from '../describe.ts';
  import { device, nonsense, refreshClassroomModels } from '../device.svelte.ts';
  import FitWarning from '../FitWarning.svelte';
  import Processor from '../Processor.svelte';
  import { critic, generator, type ModelSlot } from '../slots.svelte.ts';
  import SlotStatus from '../SlotStatus.svelte';
  import Catalogue from './Catalogue.svelte';
  import { deviceFacts } from './device-facts.ts';
  import SearchModel from './SearchModel.svelte';
  import Servers from './Servers.svelte';
  import Speed from './Speed.svelte';
  import Stored from './Stored.svelte';

  /** The item `critic` opens the catalogue on that role. */
  let { item }: { item: string | null } = $props();

  const chooser = new Chooser();
  void refreshClassroomModels();

  const unready = $derived(
    [generator, critic].filter((slot) => slot.state.spec && slot.needsAttention),
  );
  const { situation } = $derived(device);
  const inUse = $derived([generator, critic].flatMap(({ state }) => state.spec ?? []));
</script>

{#snippet role({ role, state }: ModelSlot)}
  {const { spec } = $derived(state)}
  {const isCritic = $derived(role === 'critic')}
  {const precision = $derived(state.status === 'ready' ? state.model.info.precision : null)}
  <div class="role inset hstack spread gap-md break-words">
    <div>
      <p class="eyebrow">{isCritic ? 'The critic reviews' : 'The model answers'}</p>
      <strong>{spec ? displayName(spec.id) : isCritic ? 'The same model' : 'None yet'}</strong>
      <Note>
        {#if spec}{describeRoute(spec, precision)}
        {:else if isCritic}It needs no more memory.
        {:else}Choose one below.{/if}
      </Note>
    </div>
    {#if isCritic && spec}
      <button class="button small" onclick={() => chooser.load(critic, null)}>Use no critic</button>
    {/if}
  </div>
{/snippet}

{#snippet facts()}
  <dl class="facts vstack gap-md text-md break-words">
    {#each deviceFacts(situation) as { label, value, meaning } (label)}
      <div>
        <dt class="muted">{label}</dt>
        <dd><strong>{value}</strong> <span class="muted text-sm">{meaning}</span></dd>
      </div>
    {/each}
    {#if nonsense.routes.length > 0}
      <div>
        <dt class="muted">Computed nonsense</dt>
        <dd>
          {#each nonsense.routes as route, at (at)}
            <strong>{displayName(route.id)} on the {processorOf(route)}</strong>
          {/each}
          <span class="muted text-sm">
            That is no longer recommended. A newer browser or driver may mend it.
          </span>
          <button class="button small" onclick={() => nonsense.forget()}>Trust it again</button>
        </dd>
      </div>
    {/if}
  </dl>
{/snippet}

<Page title="Models">
  {#if device.profile}
    <section class="vstack" aria-label="In use">
      <Fields minWidth="14rem">{@render role(generator)}{@render role(critic)}</Fields>
      {#if inUse.length > 0 && inUse.every((spec) => memoryOf(spec, situation) !== null)}
        <Note>
          That takes about {formatBytes(memoryOfAll(inUse, situation))} of memory, of the
          {formatBytes(memoryBudget(situation.profile))} that this device can probably spare.
        </Note>
      {/if}
      <Processor />
    </section>
    <Stored {chooser} />
    <Catalogue {chooser} first={item === 'critic' ? critic : generator} />
    <Servers {chooser} />
    <SearchModel />
    <Speed />
    <Section
      title="This device"
      help="What the browser tells of it. None of this is sent anywhere."
    >
      {@render facts()}
    </Section>
    <Section title="Without a network"><OfflineStatus /></Section>
  {/if}
</Page>

<!-- This is outside the scrolling area, so that it is visible wherever the choice was made. -->
{#if unready.length > 0}
  <div class="column vstack">
    {#each unready as target (target.role)}<SlotStatus {target} />{/each}
  </div>
{/if}

{#if chooser.pending}<FitWarning {chooser} pending={chooser.pending} />{/if}

<style>
  .role {
    strong {
      font: 600 1.1875rem var(--serif);
    }

    button {
      flex: none;
    }
  }

  .facts {
    div {
      display: flex;
      flex-wrap: wrap;
      gap: 0 1rem;
    }

    dt {
      flex: 0 0 9rem;
    }

    dd {
      display: grid;
      flex: 1 1 16rem;
      justify-items: start;
      margin: 0;
    }

    button {
      margin-top: 0.4rem;
    }
  }

  .column {
    max-height: 50dvh;
    padding-block: 0.5rem 1rem;
    overflow-y: auto;
  }
</style>
