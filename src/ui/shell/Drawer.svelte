<script lang="ts">
  import Modal from '../components/Modal.svelte';
  import { layout } from './navigation.svelte.ts';
  import Sidebar from './Sidebar.svelte';
</script>

<Modal title="Menu" shape="drawer" onClose={() => layout.showSidebar(false)}><Sidebar /></Modal>
