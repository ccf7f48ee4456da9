<!-- @component Text to the character, as a probe gives and takes it: `3 * 4 * 5` is no Markdown. -->
<script lang="ts">
  import { cut, type Mark, type Range } from '../../components/markdown/marks.ts';
  import Pieces from '../../components/markdown/Pieces.svelte';

  interface Props {
    text: string;
    /** Where the text stands among the marks. */
    start?: number;
    marks?: Mark[];
    /** Counted from the start of the text. */
    mistake?: Range | null;
  }

  let { text, start = 0, marks = [], mistake }: Props = $props();

  const part = (from: number, to?: number): ReturnType<typeof cut<Mark>> =>
    cut(text.slice(from, to), start + from, marks);
</script>

<div dir="auto">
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
    overflow-wrap: anywhere;
    white-space: pre-wrap;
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
