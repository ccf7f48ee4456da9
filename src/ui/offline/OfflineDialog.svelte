<script lang="ts">
  import Modal from '../components/Modal.svelte';
  import { layout } from '../shell/navigation.svelte.ts';
  import OfflineStatus from './OfflineStatus.svelte';
</script>

<Modal title="Without a network" onClose={() => (layout.dialog = null)}><OfflineStatus /></Modal>
