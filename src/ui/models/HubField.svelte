<!-- @component A text field for the name of a model on the hub, which rejects malformed names. -->
<script lang="ts">
  import { parseModelName, type ModelName } from '../../engine/spec.ts';
  import { messageOf } from '../../engine/fault.ts';
  import Note from '../components/Note.svelte';
  import TextAction from '../components/TextAction.svelte';

  interface Props {
    label: string;
    help?: string;
    action: string;
    onName: (name: ModelName) => void;
  }

  let {
    label,
    help = 'OWNER/REPO:Q4_K_M for a GGUF file, or OWNER/REPO for a checkpoint, a LoRA adapter or an ONNX export. Add @revision to pin a version.',
    action,
    onName,
  }: Props = $props();

  let typed = $state('');
  let mistake = $state('');

  function submit(): void {
    try {
      const name = parseModelName(typed);
      typed = '';
      onName(name);
    } catch (error) {
      mistake = messageOf(error);
    }
  }
</script>

<div>
  <TextAction
    {label}
    {help}
    {action}
    bind:value={() => typed, (text) => ([typed, mistake] = [text, ''])}
    onSubmit={submit}
  />
  {#if mistake}<Note mistake>{mistake}</Note>{/if}
</div>
