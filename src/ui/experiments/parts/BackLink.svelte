<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { addressOf } from '../addresses.ts';
</script>

<a class="button quiet small" href={addressOf()}><ArrowLeft size={14} /> All experiments</a>

<style>
  a {
    justify-self: start;
    margin-inline: -0.6rem auto;
  }
</style>
