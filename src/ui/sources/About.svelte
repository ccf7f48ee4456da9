<script lang="ts">
  import { SOURCE_LIMITS } from '../../reflection/retrieval/documents/document.ts';
  import { formatCount } from '../format.ts';
  import EmbedderStatus from '../memory/EmbedderStatus.svelte';
  import Modal from '../components/Modal.svelte';

  let { onClose }: { onClose: () => void } = $props();

  const { megabytes, pages, files, characters } = SOURCE_LIMITS;
</script>

<Modal title="How sources work" {onClose}>
  <p>
    For each question, the model is given the few passages of your files that match it best. Code
    then cites the passage behind each sentence, and marks names, numbers and sentences that none
    supports. It compares words, so open a citation before you rely on it.
  </p>
  <p>
    The text stays on this device, goes into backups, and is deleted with this chat. A file may have
    {megabytes} MB and {formatCount(pages)} pages; a chat, {files} files and {characters / 1e6} million
    characters.
  </p>
  <EmbedderStatus neededFor="Finding passages by their meaning, and not only by their words," />
</Modal>

<style>
  p {
    margin: 0;
  }
</style>
