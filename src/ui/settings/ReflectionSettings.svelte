<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import { choiceOf } from '../../store/chat/strategy-choices.ts';
  import { critic } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { layout } from '../shell/navigation.svelte.ts';
  import BudgetFields from './BudgetFields.svelte';
  import Field from './Field.svelte';
  import GateStatus from './GateStatus.svelte';
  import NumberField from './NumberField.svelte';
  import { STRATEGY_SETTINGS } from './numbers.ts';
  import ResetButton from './ResetButton.svelte';
  import SavedCalibrations from './SavedCalibrations.svelte';
  import StrategyPicker from './StrategyPicker.svelte';

  const FEEDBACKS = [
    { id: 'none', label: 'None' },
    { id: 'judge', label: 'A judge' },
  ] as const;

  const { uses } = $derived(choiceOf(preferences.current.strategy));
  const numbers = $derived(STRATEGY_SETTINGS.filter(({ key }) => uses.some((use) => use === key)));
  const isGated = $derived(uses.includes('budget'));
</script>

<section><StrategyPicker /></section>

{#if isGated}
  <section>
    <BudgetFields />
    <GateStatus />
  </section>
{/if}

<section>
  {#each numbers as setting (setting.key)}<NumberField {setting} />{/each}
  {#if uses.includes('feedback')}
    <Field label="Feedback" help="What the model hears between rounds. The judge is the critic.">
      <Segmented
        label="Feedback"
        options={FEEDBACKS}
        value={preferences.current.feedback}
        onChange={(feedback) => preferences.change({ feedback })}
      />
    </Field>
  {/if}
  <Field label="Critic" help="A stronger model finds more mistakes, and takes more memory.">
    <button class="button" aria-haspopup="dialog" onclick={() => (layout.dialog = 'critic')}>
      <span class="visually-hidden">Critic:</span>
      <span class="truncated">
        {critic.state.spec ? displayName(critic.state.spec.id) : 'The same model'}
      </span>
    </button>
  </Field>
  <SlotStatus target={critic} />
  {#if uses.length > 0}<ResetButton keys={uses.filter((key) => key !== 'signal')} />{/if}
</section>

<SavedCalibrations />

<style>
  [aria-haspopup] {
    position: relative;
    flex: none;
    max-width: 50%;
  }
</style>
