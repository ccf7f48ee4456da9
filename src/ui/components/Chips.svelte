<!-- @component A row of toggles for choosing several of a few values. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    help: string;
    options: [value: Value, label: string][];
    values: Value[];
  }

  let { label, help, options, values = $bindable() }: Props = $props();

  function toggle(value: Value): void {
    values = values.includes(value)
      ? values.filter((other) => other !== value)
      : [...values, value];
  }
</script>

<fieldset class="plain-list text-md">
  <legend>{label}</legend>
  <div class="hstack wrap gap-xs">
    {#each options as [value, text] (value)}
      <label>
        <input
          class="cover-input"
          type="checkbox"
          checked={values.includes(value)}
          onchange={() => toggle(value)}
        />{text}
      </label>
    {/each}
  </div>
  <small class="caption">{help}</small>
</fieldset>

<style>
  legend {
    padding: 0;
    font-weight: 500;
  }

  div {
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

  small {
    display: block;
  }
</style>
