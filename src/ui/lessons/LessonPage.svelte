<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Pointer from '@lucide/svelte/icons/pointer';
  import { tick } from 'svelte';
  import BackLink from '../components/BackLink.svelte';
  import Ending from './Ending.svelte';
  import ExhibitView from './ExhibitView.svelte';
  import type { Lesson } from './lessons.ts';
  import type { LessonId } from './titles.ts';

  let { id, lesson }: { id: LessonId; lesson: Lesson } = $props();

  let at = $state(0);
  let heading: HTMLElement;

  const step = $derived(lesson.steps.at(at));
  /** The ending is a step too. */
  const count = $derived(lesson.steps.length + 1);

  async function moveBy(steps: number): Promise<void> {
    at += steps;
    await tick();
    heading.closest('.scroller')!.scrollTop = 0;
    heading.focus({ preventScroll: true });
  }
</script>

<div>
  <div class="place">
    <BackLink screen="lessons" />
    <span class="eyebrow">Step {at + 1} of {count}</span>
  </div>
  <h2 bind:this={heading} tabindex="-1">{step?.title ?? 'Over to you'}</h2>
  {#if step}
    {#each step.paragraphs as paragraph (paragraph)}<p>{paragraph}</p>{/each}
    <p class="task"><Pointer size={16} /> {step.task}</p>
  {/if}
</div>

{#if step}
  {#key step}<ExhibitView exhibit={step.exhibit} />{/key}
{:else}
  <Ending {id} {lesson} />
{/if}

<nav aria-label="Steps of the lesson">
  {#if at > 0}
    <button class="button" onclick={() => moveBy(-1)}><ArrowLeft size={15} /> Back</button>
  {/if}
  {#if step}
    <button class="button primary" onclick={() => moveBy(1)}>Next <ArrowRight size={15} /></button>
  {/if}
</nav>

<style>
  .place {
    display: flex;
    align-items: center;
  }

  h2 {
    margin: 0.5rem 0 0;
    outline: none;
    font: 600 1.625rem/1.2 var(--serif);
    letter-spacing: -0.015em;
  }

  p {
    margin: 0.7rem 0 0;
    font: 1.0625rem/1.6 var(--serif);
  }

  .task {
    display: flex;
    gap: 0.6rem;
    margin-top: 1rem;
    padding: 0.6rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
    font: 500 0.875rem/1.5 var(--sans);

    :global(svg) {
      flex: none;
      height: 1lh;
    }
  }

  /* In reach however long the exhibit is. */
  nav {
    position: sticky;
    bottom: 0;
    display: flex;
    margin-top: -0.6rem;
    padding-block: 0.6rem;
    background: var(--page);
  }

  :global(.scroller):has(nav) {
    scroll-padding-bottom: 4rem;
  }

  .primary {
    margin-left: auto;
  }
</style>
