<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import CirclePlay from '@lucide/svelte/icons/circle-play';
  import { generator, slotsInUse } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { EXAMPLE_PROMPTS } from '../recorded/recordings.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';

  let { onAsk }: { onAsk: (prompt: string) => void } = $props();

  const newcomer = $derived(preferences.current.generator === null);
</script>

<div class="scroller">
  <div class="column vstack gap-md">
    <div>
      <h1>A model that stops to <span class="tinted">think again</span>.</h1>
      <p class="lead">
        It runs in this browser, and nothing you type leaves your device. You see its
        <b class="draft">draft</b> and its <b class="doubt">doubt</b>, word by word. Code checks
        every draft. When the model is unsure, it gets a <b class="critique">second opinion</b>, and
        a
        <b class="revision">revision</b> may follow.
      </p>
    </div>

    {#each slotsInUse().filter((slot) => slot.needsAttention) as target (target.role)}<SlotStatus
        {target}
      />{/each}

    {#if newcomer}
      <a class="recorded" href={hrefOf('recorded')}>
        <CirclePlay size={18} />
        <span>
          <strong>
            {generator.state.status === 'loading' ? 'While you wait' : 'Just looking'}:
          </strong>
          explore real replies, recorded earlier
        </span>
        <ArrowRight size={16} />
      </a>
    {/if}

    <section aria-labelledby="examples">
      <h2 id="examples" class="eyebrow">Try asking</h2>
      <div class="examples">
        {#each EXAMPLE_PROMPTS as { prompt, hint } (prompt)}
          <button onclick={() => onAsk(prompt)}>
            <span>{prompt}</span>
            <small class="caption">{hint}</small>
          </button>
        {/each}
      </div>
    </section>
  </div>
</div>

<style>
  .scroller {
    display: flex;
  }

  .column {
    margin-block: auto;
    padding-block: 0.75rem 1.5rem;
  }

  h1 {
    margin: 0;
    font: 500 clamp(1.85rem, 1.2rem + 2vw, 2.4rem) / 1.15 var(--serif);
    letter-spacing: -0.025em;
  }

  .lead {
    max-width: 42rem;
    margin: 0.75rem 0;
    color: var(--ink-soft);
    font: 1.0625rem/1.55 var(--serif);
  }

  .draft {
    color: var(--draft);
  }

  .doubt {
    color: var(--doubt);
  }

  .critique {
    color: var(--critique);
  }

  .revision {
    color: var(--revision);
  }

  .recorded,
  .examples button {
    border: 1px solid var(--line);
    border-radius: 12px;
    background: none;
    color: inherit;
    font-size: 0.875rem;
    cursor: pointer;

    &:hover {
      border-color: var(--line-strong);
      background: var(--card);
    }
  }

  .recorded {
    display: grid;
    grid-template-columns: auto 1fr auto;
    align-items: center;
    gap: 0.65rem;
    padding: 0.65rem 1.15rem;
    text-decoration: none;
  }

  h2 {
    margin: 0.6rem 0 0.5rem;
  }

  .examples {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr));
    gap: 0.5rem;

    button {
      display: flex;
      flex-direction: column;
      justify-content: space-between;
      gap: 0.2rem;
      padding: 0.65rem 0.9rem;
      line-height: 1.4;
      text-align: start;
    }
  }
</style>
