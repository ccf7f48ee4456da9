<!-- @component Off, Auto or Thorough; and by name, any other strategy chosen in the settings. -->
<script lang="ts">
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { EFFORTS, isTestingBlind } from '../../store/chat/effort.ts';
  import ModeControl from './ModeControl.svelte';

  const { strategy } = $derived(preferences.current);
  /** It stays on offer after the person moves off it, so that they can come back. */
  let other = $state.raw<(typeof EFFORTS)[number]>();
  const options = $derived(other ? [...EFFORTS, other] : EFFORTS);
  const chosen = $derived(options.find(({ id }) => id === strategy));
  const isBlind = $derived(isTestingBlind(preferences.current));

  $effect(() => {
    if (!chosen) void attempt('load the strategies', nameOther());
  });

  async function nameOther(): Promise<void> {
    const { CHOICES } = await import('../../store/chat/strategy-choices.ts');
    if (!chosen) other = CHOICES.find(({ id }) => id === strategy);
  }
</script>

<ModeControl
  name="Reflect"
  label="Reflection"
  {options}
  value={strategy}
  onChange={(id) => preferences.change({ strategy: id })}
  link={isBlind ? { text: 'Blind test', href: hrefOf('insights') } : undefined}
  hint={isBlind ? 'Half of the replies, by chance, are plain.' : chosen?.description}
/>
