<script lang="ts">
  import { CERTIFICATE_PATH, describeMirror } from '../../engine/hosts/mirror.ts';

  const secure = new URL(location.href);
  // Our server answers both schemes on one port, which a change of scheme would lose if it is 80.
  secure.protocol = 'https:';
  secure.port = location.port || '80';
</script>

<main class="column">
  <p class="eyebrow">Second Thought</p>
  <h1>This page needs a secure address</h1>
  <p>
    The models run in your browser. It lets a page use the graphics card and store large files only
    over HTTPS, or on localhost.
  </p>

  {#await describeMirror() then mirror}
    {#if mirror?.https}
      <p><a class="button primary" href={secure.href}>Open the secure address</a></p>
      {#if mirror.https.offersCertificate}
        <h2>If your browser warns you</h2>
        <p>
          This server has a certificate of its own, which your browser does not know. If you know
          who runs it, choose <b>Advanced</b> or <b>Show details</b>, and go on. Everything works,
          but the app may not start again without the server.
        </p>
        <h2>To keep the app for offline use</h2>
        <ol>
          <li><a href={CERTIFICATE_PATH}>Download the certificate</a>.</li>
          <li>
            Check that its SHA-256 fingerprint is the one that the server's owner sees in their
            terminal. Do not go on if it differs: whoever made a certificate that you trust could
            pose as other sites.
          </li>
          <li>Add it to your device's trusted authorities, and restart the browser.</li>
        </ol>
      {/if}
    {:else}
      <h2>If you run this server</h2>
      <ul>
        <li>On the same computer, open it as <code>localhost</code>.</li>
        <li>
          For other devices, start it with <code>second-thought serve --host</code>, which answers
          HTTPS, or put the app on any host that does.
        </li>
      </ul>
      <p>Otherwise, ask its owner for an address that begins with <code>https://</code>.</p>
    {/if}
  {/await}
</main>

<style>
  main {
    max-width: 38rem;
    padding-block: clamp(2rem, 12vh, 6rem) 3rem;
  }

  h1 {
    margin: 0.35rem 0 0.75rem;
    font: 600 1.75rem/1.2 var(--serif);
  }

  h2 {
    margin: 2rem 0 0.35rem;
    font-size: 1rem;
  }

  h2 + * {
    margin-top: 0;
  }

  ol,
  ul {
    padding-left: 1.25rem;
  }

  li + li {
    margin-top: 0.35rem;
  }

  code {
    font: 0.875em var(--mono);
  }
</style>
