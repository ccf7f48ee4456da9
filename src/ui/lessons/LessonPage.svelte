<!--
@component One lesson: its steps, each with a recording to explore, and then a question and a way to
try it live.
-->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Pointer from '@lucide/svelte/icons/pointer';
  import { tick } from 'svelte';
  import { send } from '../chat/actions.ts';
  import BackLink from '../components/BackLink.svelte';
  import Bubble from '../components/Bubble.svelte';
  import Note from '../components/Note.svelte';
  import Reply from '../components/trace/Reply.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { playground } from '../probes/playground/playground.svelte.ts';
  import RunView from '../probes/playground/RunView.svelte';
  import RecordedLabel from '../recorded/RecordedLabel.svelte';
  import { NEW } from '../runs/routes.ts';
  import { hrefOf, navigate } from '../shell/navigation.svelte.ts';
  import type { Lesson } from './lessons.ts';
  import { LESSON_IDS, LESSON_TITLES, type LessonId } from './titles.ts';

  let { id, lesson }: { id: LessonId; lesson: Lesson } = $props();

  let at = $state(0);
  let isOpening = false;
  let heading: HTMLElement;

  const step = $derived(lesson.steps.at(at));
  /** The ending is a step too. */
  const count = $derived(lesson.steps.length + 1);
  const { live } = $derived(lesson);
  const next = $derived(LESSON_IDS.at(LESSON_IDS.indexOf(id) + 1));
  /** Overruling a label changes only this copy. */
  let exhibit = $derived(step?.exhibit);

  async function moveBy(steps: number): Promise<void> {
    at += steps;
    await tick();
    heading.closest('.scroller')!.scrollTop = 0;
    heading.focus({ preventScroll: true });
  }

  /** Opens the recording's problem in the playground, or asks its question in a new chat. */
  async function openLive(): Promise<void> {
    if (isOpening) return;
    if ('run' in live) {
      playground.open(live.run.setup);
      return navigate('probes', 'hand');
    }
    isOpening = true;
    preferences.change({ showDoubt: true });
    const conversationId = crypto.randomUUID();
    if (await send({ conversationId, parentId: null }, live.reply.question)) {
      navigate('chat', conversationId);
    }
    isOpening = false;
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
    <p class="task inset"><Pointer size={16} /> {step.task}</p>
  {/if}
</div>

{#if exhibit}
  {const { trace } = $derived('run' in exhibit ? exhibit.run : exhibit.reply)}
  {#key step}
    <section class="vstack gap-md" aria-label="Recording">
      <RecordedLabel model={trace.stages[0].model!} />
      {#if 'run' in exhibit}
        <Bubble text={exhibit.run.setup.question.input} />
        <RunView run={exhibit.run} onChange={(run) => (exhibit = { run })} />
      {:else}
        <Bubble text={exhibit.reply.question} />
        <Reply {trace} question={exhibit.reply.question} showDoubt isLesson={exhibit.showsGate} />
      {/if}
    </section>
  {/key}
{:else}
  <section class="surface vstack" aria-label="A question to think about">
    <h3 class="eyebrow">A question to think about</h3>
    <p class="question">{lesson.question}</p>
    <details>
      <summary class="muted text-md">One answer</summary>
      <p>{lesson.answer}</p>
    </details>
  </section>

  <section class="surface vstack" aria-label="On your own device">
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
      <button class="button primary" onclick={openLive}>Try it yourself</button>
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
    font: 500 0.875rem/1.5 var(--sans);

    :global(svg) {
      flex: none;
      height: 1lh;
    }
  }

  .surface {
    padding: 1rem 1.15rem;

    p {
      margin: 0;
    }
  }

  .question {
    font-size: 1.25rem;
    line-height: 1.35;
  }

  summary {
    width: fit-content;
    padding-block: 0.2rem;
    cursor: pointer;
  }

  /* The buttons stay in reach however long the recording is. */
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

  nav .primary {
    margin-left: auto;
  }
</style>
