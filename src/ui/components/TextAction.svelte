<!-- @component A text field with a submit button. -->
<script lang="ts">
  import { fieldKeys } from '../keys.ts';
  import Labelled from './Labelled.svelte';

  interface Props {
    label: string;
    help: string;
    action: string;
    placeholder?: string;
    value: string;
    onSubmit: () => void;
  }

  let {
    label,
    help,
    action,
    placeholder = 'owner/name',
    value = $bindable(),
    onSubmit,
  }: Props = $props();

  const submit = (): void => void (value.trim() && onSubmit());
</script>

<Labelled {label} {help}>
  {#snippet children(control)}
    <div>
      <input
        {...control}
        bind:value
        {placeholder}
        spellcheck="false"
        autocapitalize="off"
        onkeydown={fieldKeys(submit)}
      />
      <button type="button" class="button" disabled={!value.trim()} onclick={submit}>
        {action}
      </button>
    </div>
  {/snippet}
</Labelled>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0.5rem;
  }
</style>
