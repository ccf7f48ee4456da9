<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: readonly { id: Value; label: string; description?: string }[];
    value: Value;
    onChange: (value: Value) => void;
  }

  let { label, options, value, onChange }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as option (option.id)}
    <label title={option.description}>
      <input
        class="cover-input"
        type="radio"
        {name}
        checked={option.id === value}
        onchange={() => onChange(option.id)}
      />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border-radius: 9px;
    background: light-dark(var(--hover), #0f1012);
  }

  label {
    position: relative;
    padding: 0.25rem 0.7rem;
    border-radius: 7px;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    font-weight: 500;

    &:hover {
      color: var(--ink);
    }

    &:has(:checked) {
      background: light-dark(var(--card), var(--line));
      box-shadow: 0 1px 2px rgb(0 0 0 / 0.14);
      color: var(--ink);

      @media (forced-colors: active) {
        border: 1px solid;
      }
    }

    &:has(:focus-visible) {
      outline: 2px solid var(--focus);
    }
  }
</style>
