<script lang="ts">
  import Need from './Need.svelte';
  import { readiness } from './readiness.svelte.ts';

  let isPersistent = $state(false);
  let wasAsked = $state(false);

  // The app also asks whenever a model has loaded.
  $effect(() => {
    void readiness.verdict;
    void navigator.storage.persisted().then((answer) => (isPersistent = answer));
  });

  async function ask(): Promise<void> {
    isPersistent = await navigator.storage.persist();
    wasAsked = true;
  }
</script>

<Need
  name="Lasting storage"
  isMet={isPersistent}
  action={isPersistent ? null : { label: 'Ask for it', run: ask }}
>
  <span role="status">
    {#if isPersistent}
      The browser has agreed to keep the app, models and chats until you remove them.
    {:else if wasAsked}
      The browser said no. It is more likely to agree once you install or bookmark the app.
    {:else}
      Optional. Without it, a browser that is short of space may drop what is stored here.
    {/if}
  </span>
</Need>
