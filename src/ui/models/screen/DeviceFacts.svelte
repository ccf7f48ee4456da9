<script lang="ts">
  import { displayName } from '../../../engine/hosts/browser/catalogue.ts';
  import { processorOf } from '../../../store/models/fit.ts';
  import Section from '../../components/Section.svelte';
  import { device, nonsense } from '../device.svelte.ts';
  import { deviceFacts } from './device-facts.ts';
</script>

<Section title="This device" help="What the browser tells of it. None of this is sent anywhere.">
  <dl>
    {#each deviceFacts(device.situation) as { label, value, meaning } (label)}
      <div>
        <dt>{label}</dt>
        <dd><strong>{value}</strong> <span>{meaning}</span></dd>
      </div>
    {/each}
    {#if nonsense.routes.length > 0}
      <div>
        <dt>Computed nonsense</dt>
        <dd>
          {#each nonsense.routes as route, at (at)}
            <strong>
              {displayName(route.id)} on the {processorOf(route)}
            </strong>
          {/each}
          <span>That is no longer recommended. A newer browser or driver may mend it.</span>
          <button class="button small" onclick={() => nonsense.forget()}>Trust it again</button>
        </dd>
      </div>
    {/if}
  </dl>
</Section>

<style>
  dl {
    display: grid;
    gap: 0.7rem;
    margin: 0;
    font-size: 0.875rem;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
  }

  dt {
    flex: 0 0 9rem;
    color: var(--ink-soft);
  }

  dd {
    display: grid;
    flex: 1 1 16rem;
    justify-items: start;
    margin: 0;
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }

  button {
    margin-top: 0.4rem;
  }
</style>
