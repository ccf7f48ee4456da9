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
  let shelved = $state<CriticPrompt['criteria']>({});
  let isTooLong = $state(false);

  function change(criticPrompt: CriticPrompt, typed = ''): void {
    isTooLong = typed.length > MAX_PROMPT_LENGTH;
    if (!isTooLong) preferences.change({ criticPrompt });
  }

  function word(criterion: Criterion, text: string): void {
    change({ ...prompt, criteria: { ...prompt.criteria, [criterion]: text } }, text);
  }

  function switchOff(criterion: Criterion): void {
    const { [criterion]: text, ...criteria } = prompt.criteria ?? {};
    shelved = { ...shelved, [criterion]: text };
    change({ ...prompt, criteria });
  }

  let resets = $state(0);

  function reset(): void {
    shelved = {};
    resets++;
    change({});
  }
</script>

<!-- A text that was too long to save is in its field only, so a reset draws the fields afresh. -->
{#key resets}
  <fieldset>
    <legend>Criteria</legend>
    {#each Object.keys(CRITERIA) as Criterion[] as criterion (criterion)}
      {const isOn = $derived(prompt.criteria?.[criterion] !== undefined)}
      {const text = $derived(
        prompt.criteria?.[criterion] ?? shelved?.[criterion] ?? CRITERIA[criterion],
      )}
      <label>
        <input
          type="checkbox"
          checked={isOn}
          onchange={() => (isOn ? switchOff(criterion) : word(criterion, text))}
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
        oninput={({ currentTarget }) => word(criterion, currentTarget.value)}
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
<div class="preview" role="group" aria-label="What the critic reads">
  <p class="eyebrow">After the answer, the critic reads</p>
  <pre dir="auto">{wordingOf(prompt).critique}</pre>
</div>
<div class="end">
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
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
    font-size: 0.875rem;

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
    display: flex;
    align-items: center;
    gap: 0.4rem;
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

  .preview {
    padding: 0.6rem 0.8rem;
    border-radius: var(--radius);
    background: var(--panel);
  }

  pre {
    margin: 0.25rem 0 0;
    font: 0.75rem/1.55 var(--mono);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .end {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem 0.75rem;
  }
</style>
