<!-- @component Loads the shelf only for a conversation that has something to put on it. -->
<script lang="ts">
  import { countSources } from '../../store/sources/sources.ts';
  import Lazy from '../components/Lazy.svelte';
  import { stored } from '../stored.svelte.ts';
  import { attachingsOf } from './attachments.svelte.ts';

  let { conversationId }: { conversationId: string } = $props();

  const count = stored(() => {
    const id = conversationId;
    return () => countSources(id);
  });

  const load = (): Promise<typeof import('./AttachmentList.svelte')> =>
    import('./AttachmentList.svelte');
</script>

{#if count.current || attachingsOf(conversationId).length > 0}
  <Lazy {load} props={{ conversationId }} />
{/if}
