<!--
@component Verbatim text, which is never parsed as Markdown: `3 * 4 * 5` must keep its stars.
-->
<script lang="ts">
  import { cut, type Mark, type Range } from '../../components/markdown/marks.ts';
  import Pieces from '../../components/markdown/Pieces.svelte';

  interface Props {
    text: string;
    /** The offset of the text in the string that the marks refer to. */
    start?: number;
    marks?: Mark[];
    /** The mistake's offsets in `text`. */
    mistake?: Range | null;
  }

  let { text, start = 0, marks = [], mistake }: Props = $props();

  const part = (from: number, to?: number): ReturnType<typeof cut<Mark>> =>
    cut(text.slice(from, to), start + from, marks);
</script>

<div class="verbatim" dir="auto">
  {#if mistake}
    <Pieces pieces={part(0, mistake.start)} /><mark>
      <Pieces pieces={part(mistake.start, mistake.end)} />
    </mark><Pieces pieces={part(mistake.end)} />
  {:else}
    <Pieces pieces={part(0)} />
  {/if}
</div>

<style>
  div {
    font: var(--prose-size, 1.0625rem) / 1.75 var(--serif);
  }

  mark {
    margin-inline: 1px;
    padding: 1px 2px 3px;
    border: 1.5px solid var(--danger);
    border-radius: 5px;
    background: none;
    color: inherit;
    box-decoration-break: clone;

    /* Few screen readers announce a mark. */
    &::before {
      content: '' / 'Mistake:';
    }

    &::after {
      content: '' / 'End of the mistake.';
    }
  }
</style>
