<!-- @component One line on a live screen, which leads to the lessons about it. -->
<script lang="ts">
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { LESSON_TITLES, type LessonId } from './titles.ts';

  let { ids }: { ids: LessonId[] } = $props();
</script>

<p>
  <span><GraduationCap size={15} /> Lessons:</span>
  {#each ids as id (id)}<a href={hrefOf('lessons', id)}>{LESSON_TITLES[id]}</a>{/each}
</p>

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.75rem;
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    line-height: 1.5rem;
  }

  span {
    display: flex;
    align-items: center;
    gap: 0.35rem;
  }
</style>
