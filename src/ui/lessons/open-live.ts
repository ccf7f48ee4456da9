import { send } from '../chat/actions.ts';
import { preferences } from '../preferences.svelte.ts';
import { playground } from '../probes/playground/playground.svelte.ts';
import { navigate } from '../shell/navigation.svelte.ts';
import type { Exhibit } from './lessons.ts';

/** Goes to the live screen, with what the recording began from. */
export async function openLive(exhibit: Exhibit): Promise<void> {
  if ('run' in exhibit) {
    playground.open(exhibit.run.setup);
    return navigate('probes', 'hand');
  }
  preferences.change({ showDoubt: true });
  const conversationId = crypto.randomUUID();
  if (await send({ conversationId, parentId: null }, exhibit.reply.question)) {
    navigate('chat', conversationId);
  }
}
