<!-- @component Off, Auto or On, for a model that has a thinking mode. -->
<script lang="ts">
  import { preferences } from '../preferences.svelte.ts';
  import ModeControl from './ModeControl.svelte';

  const MODES = [
    { id: 'off', label: 'Off', description: 'The model answers without thinking first.' },
    { id: 'auto', label: 'Auto', description: 'For now, Auto is the same as Off.' },
    { id: 'on', label: 'On', description: 'The model thinks before it answers. Slower.' },
  ] as const;

  const { think } = $derived(preferences.current);
</script>

<ModeControl
  name="Think"
  label="Think"
  options={MODES}
  value={think}
  onChange={(mode) => preferences.change({ think: mode })}
  hint={MODES.find(({ id }) => id === think)?.description}
  isNameNeeded
  isHintNeeded={think === 'auto'}
/>
