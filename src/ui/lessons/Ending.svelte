<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { NEW } from '../runs/routes.ts';
  import Note from '../components/Note.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import type { Lesson } from './lessons.ts';
  import { openLive } from './open-live.ts';
  import { LESSON_IDS, LESSON_TITLES, type LessonId } from './titles.ts';

  let { id, lesson }: { id: LessonId; lesson: Lesson } = $props();

  const { live } = $derived(lesson);
  const next = $derived(LESSON_IDS.at(LESSON_IDS.indexOf(id) + 1));
  let isOpening = $state(false);

  async function open(): Promise<void> {
    if (isOpening) return;
    isOpening = true;
    await openLive(live);
    isOpening = false;
  }
</script>

<section aria-label="A question to think about">
  <h3 class="eyebrow">A question to think about</h3>
  <p class="question">{lesson.question}</p>
  <details>
    <summary>One answer</summary>
    <p>{lesson.answer}</p>
  </details>
</section>

<section aria-label="On your own device">
  <h3 class="eyebrow">On your own device</h3>
  <p>
    {'run' in live
      ? 'Open this problem, ready to edit and run.'
      : `Ask “${live.reply.question}” in a new chat.`}
    {lesson.suggestion}
  </p>
  <Note>
    Running it needs a model, which the screen will offer. Another model, or another device, may
    write something else.
  </Note>
  <div class="button-row">
    <button class="button primary" onclick={open}>Try it yourself</button>
    {#if next}
      <a class="button" href={hrefOf('lessons', next)}>
        Next lesson: {LESSON_TITLES[next]}
        <ArrowRight size={15} />
      </a>
    {/if}
  </div>
</section>

<Note>
  {lesson.provenance}
  {#if 'run' in live}
    <a href={hrefOf('probes', NEW)}>Run many problems</a> to measure it.
  {:else}
    <a href={hrefOf('experiments')}>Run an experiment</a> to see how well doubt finds wrong answers.
  {/if}
</Note>

<style>
  section {
    display: grid;
    gap: 0.6rem;
    padding: 1rem 1.15rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
  }

  p {
    margin: 0;
    font: 1.0625rem/1.6 var(--serif);
  }

  .question {
    font-size: 1.25rem;
    line-height: 1.35;
  }

  summary {
    width: fit-content;
    padding-block: 0.2rem;
    color: var(--ink-soft);
    font-size: 0.875rem;
    cursor: pointer;
  }
</style>
