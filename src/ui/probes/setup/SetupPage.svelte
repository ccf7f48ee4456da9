<script lang="ts">
  import { inBrowser } from '../../runs/kind.ts';
  import NewRunPage from '../../runs/NewRunPage.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import { kind } from '../kind.ts';
  import { baseModel } from './base-model.ts';
  import { blankForm, formRepeating } from '../../../lab/probes/form.ts';
  import SetupForm from './SetupForm.svelte';

  let { againId }: { againId: string | null } = $props();
</script>

<NewRunPage {kind} {againId}>
  {#snippet children(earlier)}
    <SetupForm
      name={againId ?? 'new'}
      {earlier}
      initial={earlier
        ? formRepeating(earlier, inBrowser)
        : blankForm([preferences.current.generator ?? baseModel()])}
    />
  {/snippet}
</NewRunPage>
