<script lang="ts">
  import Modal from '../parts/Modal.svelte';
  import { layout } from '../shell/layout.svelte.ts';
  import OfflineStatus from './OfflineStatus.svelte';
</script>

<Modal title="Without a network" onClose={() => (layout.dialog = null)}><OfflineStatus /></Modal>
