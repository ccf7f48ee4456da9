import { getContext, setContext } from 'svelte';
import type { Balance } from '../../lab/insights/costs.ts';
import { RATES, type Measured } from '../../lab/insights/rates.ts';
import type { Reply } from '../../lab/insights/replies.ts';
import { openBranch } from '../../store/chat/conversations.ts';
import type { ChatMessage } from '../../store/database.ts';
import { attempt } from '../notices.svelte.ts';
import { navigate } from '../shell/navigation.svelte.ts';

/** The replies behind a figure: one list or several to switch between. */
export interface Opening {
  title: string;
  groups: [label: string, replies: Reply[]][];
}

type Open = (opening: Opening) => void;

const KEY = Symbol();

export function provideOpener(open: Open): void {
  setContext(KEY, open);
}

/** Opens the dialog of traces, from any part of the screen. */
export function opener(): Open {
  return getContext<Open>(KEY);
}

export function openingOf(title: string, replies: Reply[]): Opening {
  return { title, groups: [['All', replies]] };
}

export function rateOpening({ id, hits, among }: Measured, title = RATES[id].label): Opening {
  const { hitLabel } = RATES[id];
  const counted = new Set(hits);
  return {
    title,
    groups: [
      [hitLabel, hits],
      ['The others', among.filter((reply) => !counted.has(reply))],
      ['All', among],
    ],
  };
}

export function balanceOpening(title: string, { helped, harmed, replies }: Balance): Opening {
  return {
    title,
    groups: [
      ['Made better', helped],
      ['Made worse', harmed],
      ['All', replies],
    ],
  };
}

/** Goes to the branch of its chat that holds this reply. */
export async function showInChat(reply: ChatMessage): Promise<void> {
  if (await attempt('open this chat', openBranch(reply))) navigate('chat', reply.conversationId);
}
