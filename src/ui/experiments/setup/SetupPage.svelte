<script lang="ts">
  import { kind } from '../kind.ts';
  import NewRunPage from '../../runs/NewRunPage.svelte';
  import SetupForm from './SetupForm.svelte';

  let { againId }: { againId: string | null } = $props();
</script>

<NewRunPage {kind} {againId}>
  {#snippet children(earlier, earlierOptions)}<SetupForm {earlier} {earlierOptions} />{/snippet}
</NewRunPage>
