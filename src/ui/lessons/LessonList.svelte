<script lang="ts">
  import Intro from '../components/Intro.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { LESSONS, type Material } from './lessons.ts';
  import { LESSON_IDS, LESSON_TITLES } from './titles.ts';

  let { material }: { material: Material } = $props();
</script>

<Intro question="Can a model tell when it is wrong?">
  Each lesson takes a few minutes. They use real runs that were recorded earlier, so there is
  nothing to download, and each ends on the live screen where you can try it yourself.
</Intro>

<ol aria-label="Lessons">
  {#each LESSON_IDS as id, index (id)}
    <li>
      <a href={hrefOf('lessons', id)}>
        <span aria-hidden="true">{index + 1}</span>
        <strong>{LESSON_TITLES[id]}</strong>
        <small>{LESSONS[id](material).summary}</small>
      </a>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr));
    gap: 0.6rem;
    margin: 0.5rem 0 0;
    padding: 0;
    list-style: none;
  }

  a {
    display: grid;
    grid-template-columns: auto 1fr;
    align-content: start;
    align-items: baseline;
    gap: 0.15rem 0.8rem;
    height: 100%;
    padding: 0.9rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    color: inherit;
    font: 1.125rem var(--serif);
    text-decoration: none;

    &:hover {
      border-color: var(--line-strong);
    }
  }

  span,
  small {
    color: var(--ink-soft);
  }

  strong {
    font-weight: 600;
  }

  small {
    grid-column: 2;
    font: 0.875rem/1.45 var(--sans);
  }
</style>
