<!-- @component A text field that grows with its text, and can show a mark behind part of it. -->
<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';
  import Labelled from '../../components/Labelled.svelte';
  import type { Range } from '../../components/markdown/marks.ts';

  interface Props extends HTMLTextareaAttributes {
    label: string;
    help?: string;
    value: string;
    mark?: Range | null;
    isCode?: boolean;
    onEdit: (text: string, caret: number) => void;
  }

  let { label, help, value, mark, isCode = false, onEdit, ...rest }: Props = $props();

  const { start, end } = $derived(mark ?? { start: 0, end: 0 });
</script>

<Labelled {label} {help}>
  {#snippet children(control)}
    <div class={['field', { code: isCode }]}>
      <!-- An invisible copy of the text sets the height of the field and places the mark. -->
      <div class="input" aria-hidden="true" dir="auto">
        {value.slice(0, start)}{#if end > start}<mark>
            {value.slice(start, end)}
          </mark>{/if}{value.slice(end)}&ZeroWidthSpace;
      </div>
      <textarea
        {...control}
        {...rest}
        {value}
        rows="1"
        dir="auto"
        spellcheck="false"
        oninput={({ currentTarget }) => onEdit(currentTarget.value, currentTarget.selectionEnd)}
      ></textarea>
    </div>
  {/snippet}
</Labelled>

<style>
  .field {
    position: relative;
    /* Below 16px, iOS zooms in on the field. */
    font: 1rem/1.5 var(--serif);
  }

  .code {
    font-family: var(--mono);

    @media (pointer: fine) {
      font-size: 0.8125rem;
    }
  }

  .field > div {
    color: transparent;
    overflow-wrap: break-word;
    white-space: pre-wrap;
  }

  mark {
    border-radius: 3px;
    outline: 1.5px solid var(--danger);
    outline-offset: 1px;
    background: color-mix(in srgb, var(--danger) 10%, transparent);
    color: inherit;
    box-decoration-break: clone;
  }

  .field > textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    overflow: hidden;
    background: none;
    resize: none;
  }
</style>
