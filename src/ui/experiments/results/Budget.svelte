<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { displayName } from '../../../engine/catalogue.ts';
  import { specKey, type ModelSpec } from '../../../engine/spec.ts';
  import { chatSettingOf, type ChatSetting } from '../../../lab/experiments/arms.ts';
  import type { Selection } from '../../../lab/experiments/selection.ts';
  import { bestUnderBudget } from '../../../lab/experiments/summary.ts';
  import { percent, seconds } from '../../../lab/runs/labels.ts';
  import Fields from '../../components/Fields.svelte';
  import Figure from '../../components/Figure.svelte';
  import Note from '../../components/Note.svelte';
  import NumberInput from '../../components/NumberInput.svelte';
  import Section from '../../components/Section.svelte';
  import { critic, generator } from '../../models/slots.svelte.ts';
  import { preferences } from '../../preferences.svelte.ts';
  import { inBrowser } from '../../runs/kind.ts';
  import { hrefOf } from '../../shell/navigation.svelte.ts';
  import type { ExperimentSnapshot } from '../../runs/experiment-kind.ts';

  let { snapshot, onOpen }: { snapshot: ExperimentSnapshot; onOpen: (items: Selection) => void } =
    $props();

  let maxCost = $state<number | null>(null);
  let maxSeconds = $state<number | null>(null);

  const { arms, graded, verdict } = $derived(snapshot.summary);
  const best = $derived(
    bestUnderBudget(arms, {
      cost: maxCost ?? Infinity,
      latencyMs: (maxSeconds ?? Infinity) * 1000,
    }),
  );

  function isInUse(setting: ChatSetting): boolean {
    const keyOf = (spec: ModelSpec | null): string | null => spec && specKey(spec);
    const names = Object.keys(setting.preferences) as (keyof ChatSetting['preferences'])[];
    return (
      names.every((name) => preferences.current[name] === setting.preferences[name]) &&
      keyOf(generator.state.spec) === keyOf(setting.generator) &&
      keyOf(critic.state.spec) === keyOf(setting.critic)
    );
  }

  function use(setting: ChatSetting): void {
    preferences.change(setting.preferences);
    void generator.load(setting.generator);
    if (setting.critic) void critic.load(setting.critic);
    else critic.clear();
  }
</script>

<Section title="Best under my budget" help="The arm with the highest score within your limits.">
  <Fields minWidth="22rem">
    <Fields minWidth="9rem">
      <NumberInput
        label="Most cost"
        help="Times the compute of the first arm."
        min={0}
        step="any"
        placeholder="No limit"
        bind:value={maxCost}
      />
      <NumberInput
        label="Most time"
        help="Seconds for one item."
        min={0}
        step="any"
        placeholder="No limit"
        bind:value={maxSeconds}
      />
    </Fields>
    <div class="vstack surface padded">
      <strong class="break-words" role="status">
        {best?.label ?? 'No arm is within these limits.'}
      </strong>
      {#if best}
        {const arm = $derived(arms.indexOf(best))}
        {const setting = $derived(chatSettingOf(snapshot.experiment, best, inBrowser))}
        <div class="figures text-md">
          <Figure
            text="{percent(best.accuracy)} {graded ? 'score' : 'right'}"
            onOpen={() => onOpen({ arm, ...(graded ? { order: 'score' } : { filter: 'right' }) })}
          />
          <Figure
            text="{(best.compute / arms[0].compute || 1).toFixed(2)}× the compute"
            onOpen={() => onOpen({ arm, order: 'cost' })}
          />
          <Figure
            text="{seconds(best.latencyMs)} an item"
            onOpen={() => onOpen({ arm, order: 'time' })}
          />
        </div>
        {#if arm > 0 && verdict.kind !== 'arm-won'}
          <Note>This run has not shown that its lead is real: see the verdict.</Note>
        {/if}
        {#if 'obstacle' in setting}
          <Note>{setting.obstacle}</Note>
        {:else}
          {const inUse = $derived(isInUse(setting))}
          <div class="button-row">
            <button class={['button', { primary: !inUse }]} onclick={() => use(setting)}>
              {#if inUse}<Check size={15} /> Chat uses this{:else}Use in chat{/if}
            </button>
            {#if inUse}<a class="button quiet" href={hrefOf('chat')}>Go to chat</a>{/if}
          </div>
          <Note>
            With {displayName(setting.generator.id)}{setting.critic
              ? `, and ${displayName(setting.critic.id)} as its critic`
              : ''}. A model that is not on this device is downloaded.
          </Note>
        {/if}
      {/if}
    </div>
  </Fields>
</Section>

<style>
  .figures {
    margin: -0.3rem -0.35rem 0;
  }
</style>
