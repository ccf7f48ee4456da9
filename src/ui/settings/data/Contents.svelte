<!-- @component What a backup holds, beside what it would replace. -->
<script lang="ts">
  import { countStored } from '../../../store/backup/backup.ts';
  import { LOCAL_TABLE, type RowCounts } from '../../../store/backup/rows.ts';
  import { formatCount } from '../../format.ts';
  import { stored } from '../../stored.svelte.ts';

  let { counts }: { counts: RowCounts } = $props();

  const NAMES = {
    conversations: 'Chats',
    messages: 'Messages',
    ratings: 'Ratings',
    memories: 'Memories',
    experiments: 'Experiments',
    probes: 'Probes',
    [LOCAL_TABLE]: 'Probes by hand',
    classFiles: 'Class files',
    tuningSets: 'Data sets for tuning',
    calibrations: 'Calibrations',
    preferences: 'Settings',
  };

  const here = stored(() => countStored);
  const rows = $derived(
    Object.entries(NAMES)
      .map(([table, name]) => ({ name, now: here.current?.[table] ?? 0, next: counts[table] ?? 0 }))
      .filter(({ now, next }, at) => now || next || at === 0),
  );
</script>

<table>
  <thead>
    <tr><td></td><th scope="col">Here now</th><th scope="col">In the backup</th></tr>
  </thead>
  <tbody>
    {#each rows as { name, now, next } (name)}
      <tr>
        <th scope="row">{name}</th>
        <td>{here.current ? formatCount(now) : ''}</td>
        <td>{formatCount(next)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }

  th,
  td {
    padding: 0.25rem 0;
    border-bottom: 1px solid var(--line);
    font-weight: 400;
  }

  [scope='col'] {
    color: var(--ink-soft);
    font-size: 0.75rem;
    font-weight: 600;
  }

  [scope='row'] {
    text-align: start;
  }
</style>
