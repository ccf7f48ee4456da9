<!-- @component One line on a live screen, which leads to the lessons about it. -->
<script lang="ts">
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { LESSON_TITLES, type LessonId } from './titles.ts';

  let { ids }: { ids: LessonId[] } = $props();
</script>

<p class="hstack wrap muted text-sm">
  <span class="hstack"><GraduationCap size={15} /> Lessons:</span>
  {#each ids as id (id)}<a href={hrefOf('lessons', id)}>{LESSON_TITLES[id]}</a>{/each}
</p>

<style>
  p {
    gap: 0 0.75rem;
    margin: 0;
    line-height: 1.5rem;
  }

  span {
    gap: 0.35rem;
  }
</style>
