<!-- @component The critic's wording and criteria. Each change is saved as it is made. -->
<script lang="ts">
  import {
    BUILT_IN_WORDING,
    CRITERIA,
    isBuiltIn,
    MAX_PROMPT_LENGTH,
    wordingOf,
    type Criterion,
    type CriticPrompt,
    type Wording,
  } from '../../reflection/critic-prompt.ts';
  import Labelled from '../components/Labelled.svelte';
  import Note from '../components/Note.svelte';
  import { formatCount } from '../format.ts';
  import { preferences } from '../preferences.svelte.ts';

  const PARTS: [part: keyof Wording, label: string, help: string][] = [
    [
      'critique',
      'Request for a critique',
      'For Critique, and for Auto on open questions. Keep asking for “No mistakes”: those words let a good draft stand.',
    ],
    ['revise', 'Request for a revision', 'Follows a critique. The question is added after it.'],
    ['verdict', 'Request for a verdict', 'For Rounds, where the critic gives the feedback.'],
  ];

  const prompt = $derived(preferences.current.criticPrompt);
  /** The wording of criteria that were switched off, in case they are switched on again. */
  let switchedOff = $state<CriticPrompt['criteria']>({});
  let isTooLong = $state(false);

  function change(criticPrompt: CriticPrompt, typed = ''): void {
    isTooLong = typed.length > MAX_PROMPT_LENGTH;
    if (!isTooLong) preferences.change({ criticPrompt });
  }

  function setCriterion(criterion: Criterion, text: string): void {
    change({ ...prompt, criteria: { ...prompt.criteria, [criterion]: text } }, text);
  }

  function switchOff(criterion: Criterion): void {
    const { [criterion]: text, ...criteria } = prompt.criteria ?? {};
    switchedOff = { ...switchedOff, [criterion]: text };
    change({ ...prompt, criteria });
  }

  let resets = $state(0);

  function reset(): void {
    switchedOff = {};
    resets++;
    change({});
  }
</script>

<!-- A text that was too long to save is in its field only, so a reset draws the fields afresh. -->
{#key resets}
  <fieldset class="plain-list text-md">
    <legend>Criteria</legend>
    {#each Object.keys(CRITERIA) as Criterion[] as criterion (criterion)}
      {const isOn = $derived(prompt.criteria?.[criterion] !== undefined)}
      {const text = $derived(
        prompt.criteria?.[criterion] ?? switchedOff?.[criterion] ?? CRITERIA[criterion],
      )}
      <label class="hstack">
        <input
          type="checkbox"
          checked={isOn}
          onchange={() => (isOn ? switchOff(criterion) : setCriterion(criterion, text))}
        />
        {criterion}
      </label>
      <input
        class="input"
        dir="auto"
        aria-label="Question about {criterion}"
        placeholder={CRITERIA[criterion]}
        disabled={!isOn}
        value={text}
        oninput={({ currentTarget }) => setCriterion(criterion, currentTarget.value)}
      />
    {/each}
  </fieldset>
  {#each PARTS as [part, label, help] (part)}
    <Labelled {label} {help}>
      {#snippet children(control)}
        <textarea
          {...control}
          rows="2"
          dir="auto"
          placeholder={BUILT_IN_WORDING[part]}
          value={prompt[part] ?? BUILT_IN_WORDING[part]}
          oninput={({ currentTarget: { value } }) => change({ ...prompt, [part]: value }, value)}
        ></textarea>
      {/snippet}
    </Labelled>
  {/each}
{/key}
{#if isTooLong}
  <Note mistake>
    This change is not saved. Shorten the text to {formatCount(MAX_PROMPT_LENGTH)} characters.
  </Note>
{/if}
<div class="inset" role="group" aria-label="What the critic reads">
  <p class="eyebrow">After the answer, the critic reads</p>
  <pre class="verbatim" dir="auto">{wordingOf(prompt).critique}</pre>
</div>
<div class="hstack wrap">
  <button class="button small" disabled={isBuiltIn(prompt) && !isTooLong} onclick={reset}>
    Reset to the built-in prompt
  </button>
  <Note>
    Saved as you type. Experiments keep the built-in prompt, so that they can be repeated.
  </Note>
</div>

<style>
  fieldset {
    display: grid;
    align-items: center;
    gap: 0.35rem 0.9rem;

    @media (width > 34rem) {
      grid-template-columns: auto minmax(0, 1fr);
    }
  }

  legend {
    margin-bottom: 0.25rem;
    padding: 0;
    font-weight: 500;
  }

  label {
    text-transform: capitalize;
  }

  .input {
    min-width: 0;

    &:disabled {
      border-color: var(--line);
      background: none;
      color: var(--ink-soft);
    }
  }

  textarea {
    field-sizing: content;
    max-height: 14rem;
    resize: vertical;
  }

  pre {
    margin: 0.25rem 0 0;
    font: 0.75rem/1.55 var(--mono);
  }
</style>
