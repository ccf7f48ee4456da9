<!-- @component Several values to try, out of a few. -->
<script lang="ts" generics="Value">
  import { toggled } from '../../lab/experiments/form.ts';

  interface Props {
    label: string;
    help: string;
    options: [value: Value, label: string][];
    values: Value[];
  }

  let { label, help, options, values = $bindable() }: Props = $props();
</script>

<fieldset>
  <legend>{label}</legend>
  <div>
    {#each options as [value, text] (value)}
      <label>
        <input
          type="checkbox"
          checked={values.includes(value)}
          onchange={() => (values = toggled(values, value))}
        />{text}
      </label>
    {/each}
  </div>
  <small>{help}</small>
</fieldset>

<style>
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
    font-size: 0.875rem;
  }

  legend {
    padding: 0;
    font-weight: 500;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem;
    margin-block: 0.25rem;
  }

  label {
    position: relative;
    padding: 0 0.7rem;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-small);
    background: var(--card);
    font-variant-numeric: tabular-nums;
    line-height: 2.125rem;

    &:has(:checked) {
      border-color: var(--accent);
      background: var(--accent);
      color: var(--on-accent);

      @media (forced-colors: active) {
        border: 3px double;
      }
    }

    &:has(:focus-visible) {
      outline: 2px solid var(--focus);
      outline-offset: 1px;
    }
  }

  input {
    position: absolute;
    width: 100%;
    height: 100%;
    inset: 0;
    margin: 0;
    cursor: pointer;
    opacity: 0;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
