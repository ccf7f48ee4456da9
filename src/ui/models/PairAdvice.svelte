<!-- @component Warns when a critic does not fit in memory beside a model, and offers a pair that does. -->
<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { device } from './device.svelte.ts';
  import { obstacleTo } from '../../store/models/fit.ts';
  import { describePair, findPairThatFits, type Pair } from '../../store/models/offers.ts';

  interface Props {
    generator: ModelSpec;
    critic: ModelSpec;
    onPick: (pair: Pair) => void;
  }

  let { generator, critic, onPick }: Props = $props();

  const obstacle = $derived(obstacleTo(critic, device.situation, generator));
  const instead = $derived(
    obstacle && findPairThatFits({ generator, critic }, 'generator', device.situation),
  );
</script>

{#if obstacle}
  <div role="status">
    <p>{displayName(critic.id)} is not advised as critic. {obstacle.reason}</p>
    {#if instead}
      <button type="button" class="button small" onclick={() => onPick(instead)}>
        Use {describePair(instead)}
      </button>
    {/if}
  </div>
{/if}

<style>
  div {
    display: grid;
    justify-items: start;
    gap: 0.4rem;
  }

  p {
    margin: 0;
    color: var(--doubt);
    font-size: 0.8125rem;
  }
</style>
