<script lang="ts">
  import Need from './Need.svelte';
  import { readiness } from './readiness.svelte.ts';

  // Every browser on an iPhone names Apple as its vendor, and has Safari's rule.
  const forgetsUnusedSites =
    navigator.vendor.startsWith('Apple') && !matchMedia('(display-mode: standalone)').matches;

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
    {#if forgetsUnusedSites}
      Safari erases a site’s models and chats after seven days of browsing without a visit. To
      prevent that, add the app to your Home Screen or Dock. It starts empty there, so make a backup
      first.
    {/if}
  </span>
</Need>
