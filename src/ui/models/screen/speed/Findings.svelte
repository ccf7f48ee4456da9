<script lang="ts">
  import type { Finding } from './findings.ts';

  let { findings }: { findings: Finding[] } = $props();
</script>

<dl>
  {#each findings as { label, result, detail } (label)}
    <div>
      <dt>{label}</dt>
      <dd>
        {#if result}
          <p><strong>{result.median}</strong> <span>({result.range})</span></p>
        {:else}
          <p>Not measured</p>
        {/if}
        <span>{detail}</span>
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    margin: 0;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    font-size: 0.875rem;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    padding: 0.55rem 0.9rem;

    + div {
      border-top: 1px solid var(--line);
    }
  }

  dt {
    flex: 0 0 11rem;
    color: var(--ink-soft);
  }

  dd {
    flex: 1 1 16rem;
    margin: 0;
    overflow-wrap: anywhere;
  }

  p {
    margin: 0;
    font-variant-numeric: tabular-nums;
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }
</style>
