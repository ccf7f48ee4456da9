<!-- @component The field for one numeric preference. -->
<script lang="ts" module>
  import { MAX_ROUNDS, MAX_SAMPLES } from '../../reflection/settings.ts';
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';

  const SETTINGS = {
    maxTokens: {
      label: 'Longest answer',
      help: 'In tokens; one is about three quarters of a word.',
      min: 1,
      max: 32_768,
      step: 1,
    },
    thinkTokens: {
      label: 'Longest thinking',
      help: 'In tokens, with Think on. Then the model must answer.',
      min: 1,
      max: 32_768,
      step: 1,
    },
    threshold: {
      label: 'Doubt threshold',
      help: 'In bits. For a calibrated model, 1 is even odds of being wrong and 2 is three to one.',
      min: 0,
      max: 1000,
      step: 0.1,
    },
    samples: {
      label: 'Most attempts',
      help: 'Fresh tries at the whole answer, or in a tree at each step.',
      min: 1,
      max: MAX_SAMPLES,
      step: 1,
    },
    leastThinking: {
      label: 'Least thinking',
      help: 'In tokens. A model that stops sooner is told to wait and go on.',
      min: 0,
      max: 32_768,
      step: 1,
    },
    mostThinking: {
      label: 'Most thinking',
      help: 'In tokens. Then it must answer, even if the least is set higher.',
      min: 1,
      max: 32_768,
      step: 1,
    },
    rounds: {
      label: 'Most rounds',
      help: 'How many times an answer may be reviewed or written again.',
      min: 1,
      max: MAX_ROUNDS,
      step: 1,
    },
    temperature: {
      label: 'Temperature',
      help: 'Higher is more varied. It never changes the doubt shown.',
      min: 0,
      max: 2,
      step: 0.05,
    },
    topK: {
      label: 'Top-k',
      help: 'Picks among this many likeliest tokens; 0 is all.',
      min: 0,
      max: 1000,
      step: 1,
    },
    topP: {
      label: 'Top-p',
      help: 'Picks among the tokens that hold this share; 1 is all.',
      min: 0.01,
      max: 1,
      step: 0.01,
    },
    minP: {
      label: 'Min-p',
      help: 'Drops tokens below this share of the likeliest one; 0 is off.',
      min: 0,
      max: 1,
      step: 0.01,
    },
    repetitionPenalty: {
      label: 'Repetition penalty',
      help: 'Makes recent tokens less likely to come again; 1 is off.',
      min: 1,
      max: 2,
      step: 0.01,
    },
  };
</script>

<script lang="ts">
  let { key }: { key: keyof typeof SETTINGS } = $props();

  const { label, help, min, max, step } = $derived(SETTINGS[key]);
  /** The field keeps what is typed until it loses the focus, and then shows the saved value. */
  let typed = $state<string | null>(null);

  function save({ value, valueAsNumber }: HTMLInputElement): void {
    typed = value;
    if (Number.isNaN(valueAsNumber)) return;
    const rounded = step === 1 ? Math.round(valueAsNumber) : valueAsNumber;
    preferences.change({ [key]: Math.min(max, Math.max(min, rounded)) });
  }
</script>

<Field {label} {help}>
  <input
    class="input numeric"
    type="number"
    aria-label={label}
    {min}
    {max}
    {step}
    value={typed ?? preferences.current[key]}
    oninput={({ currentTarget }) => save(currentTarget)}
    onblur={() => (typed = null)}
  />
</Field>

<style>
  input {
    flex: none;
    width: 5.75rem;
    font-weight: 400;
  }
</style>
