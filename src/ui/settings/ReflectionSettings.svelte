<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import { shippedFor, type Calibration } from '../../reflection/gate/calibration.ts';
  import { choiceOf, CHOICES } from '../../store/chat/strategy-choices.ts';
  import {
    deleteCalibration,
    listOwnCalibrations,
    loadUses,
    ownCalibration,
  } from '../../store/settings/calibrations.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { describeUses } from '../components/trace/captions.ts';
  import { critic, generator } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, layout } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import Field from './Field.svelte';
  import NumberField from './NumberField.svelte';

  const FEEDBACKS = [
    { id: 'none', label: 'None' },
    { id: 'judge', label: 'A judge' },
  ] as const;
  const LIMITS = [
    { id: 'replies', label: 'Replies', description: 'A share of the replies' },
    { id: 'time', label: 'Time', description: 'A limit on extra time' },
    { id: 'fixed', label: 'Threshold', description: 'Advanced: a fixed threshold of doubt' },
  ] as const;
  const MAX_PERCENT = { replies: 100, time: 300 };
  const EVEN_ODDS_BITS = 1;
  const NUMBER_KEYS = ['samples', 'leastThinking', 'mostThinking', 'rounds'] as const;

  const strategy = $derived(choiceOf(preferences.current.strategy));
  const { uses } = $derived(strategy);
  const { budget, budgetOf, threshold } = $derived(preferences.current);
  const percent = $derived(Math.round(budget * 100));
  const budgetLabel = $derived(
    budgetOf === 'replies'
      ? `Reflect on about ${percent}% of replies`
      : `Spend at most ${percent}% extra time`,
  );

  function limitBy(limit: (typeof LIMITS)[number]['id']): void {
    if (limit === 'fixed') return preferences.change({ threshold: EVEN_ODDS_BITS });
    const within = Math.min(budget, MAX_PERCENT[limit] / 100);
    preferences.change({ threshold: null, budgetOf: limit, budget: within });
  }

  const gateStatus = stored(() => {
    const { state } = generator;
    const { blindTest } = preferences.current;
    return async () => {
      if (state.status !== 'ready') return 'Once a model is ready, this says how it is calibrated.';
      // The count rises only for a reflected turn, so it would reveal the arm.
      if (blindTest) return 'The gate’s record is hidden while a blind test runs.';
      const { info } = state.model;
      const [own, uses] = await Promise.all([ownCalibration(info), loadUses(info)]);
      const name = `${displayName(info.id)} (${info.precision})`;
      const spent = describeUses(uses);
      if (own) return `${name} uses your own calibration. ${spent}`;
      if (shippedFor(info))
        return `${name} uses the calibration that is shipped with the app. ${spent}`;
      return `${name} is not calibrated: it is learning from your replies, ${uses.length} so far. ${spent}`;
    };
  });

  const calibrations = stored(() => listOwnCalibrations);
  let deleting = $state.raw<Calibration | null>(null);

  const nameOf = ({ model, precision }: Calibration): string =>
    `${displayName(model)} at ${precision}`;
</script>

<section>
  <h3 class="eyebrow">Strategy</h3>
  <div class="strategies">
    <Segmented
      label="Strategy"
      options={CHOICES}
      value={strategy.id}
      onChange={(id) => preferences.change({ strategy: id })}
    />
  </div>
  <p class="description text-sm" aria-live="polite">{strategy.description}</p>
</section>

{#if uses.includes('budget')}
  <section>
    <Field label="Budget">
      <Segmented
        label="Budget"
        options={LIMITS}
        value={threshold === null ? budgetOf : 'fixed'}
        onChange={limitBy}
      />
    </Field>
    {#if threshold === null}
      <Field
        label={budgetLabel}
        help="The most doubtful come first. Faults that code finds are mended whatever the budget."
        stacked
      >
        <input
          type="range"
          aria-label="Budget in per cent"
          aria-valuetext={budgetLabel}
          min="0"
          max={Math.max(percent, MAX_PERCENT[budgetOf])}
          value={percent}
          oninput={({ currentTarget }) =>
            preferences.change({ budget: currentTarget.valueAsNumber / 100 })}
        />
      </Field>
    {:else}
      <NumberField key="threshold" />
    {/if}
    <p class="inset text-sm muted">
      {gateStatus.current}
      <a href={hrefOf('experiments')} onclick={() => (layout.dialog = null)}>
        Calibrate in Experiments
      </a>
    </p>
  </section>
{/if}

<section>
  {#each NUMBER_KEYS.filter((key) => uses.includes(key)) as key (key)}<NumberField {key} />{/each}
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
  {#if uses.length > 0}
    <div class="button-row">
      <button
        class="button small"
        onclick={() => preferences.reset(uses.filter((key) => key !== 'signal'))}
      >
        Reset the numbers
      </button>
    </div>
  {/if}
</section>

{#if calibrations.current?.length}
  <section>
    <h3 class="eyebrow">Your calibrations</h3>
    {#each calibrations.current as calibration (`${calibration.model}:${calibration.precision}`)}
      <Field label={nameOf(calibration)} help="From {calibration.source}.">
        <button
          class="button"
          aria-label="Remove the calibration of {nameOf(calibration)}"
          onclick={() => (deleting = calibration)}
        >
          Remove
        </button>
      </Field>
    {/each}
  </section>
{/if}

{#if deleting}
  {const model = $derived({ id: deleting.model, precision: deleting.precision })}
  <ConfirmDelete
    title="Delete this calibration?"
    onClose={() => (deleting = null)}
    onDelete={() => {
      void attempt('remove the calibration', deleteCalibration(model));
      deleting = null;
    }}
  >
    {nameOf(deleting)} will
    {shippedFor(model) ? 'use the shipped calibration again' : 'learn from your replies instead'}.
  </ConfirmDelete>
{/if}

<style>
  .strategies :global([role='radiogroup']) {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(5.25rem, 1fr));
    gap: 2px;
    text-align: center;

    :global(label) {
      padding: 0.4rem 0;
    }
  }

  p {
    margin: 0;
  }

  /* The longest description fits, so that the fields below do not move. */
  .description {
    min-height: 2lh;
  }

  input {
    height: 1.5rem;
    margin: 0;
  }

  [aria-haspopup] {
    position: relative;
    flex: none;
    max-width: 50%;
  }
</style>
