<script lang="ts">
  import FaultCard from '../parts/FaultCard.svelte';
</script>

<main class="column">
  <h1>Second Thought</h1>
  <FaultCard
    message="Browsers run and store models only on a secure address. Open this page on localhost, or serve it over HTTPS."
  />
</main>
