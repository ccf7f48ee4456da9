import { getContext, setContext } from 'svelte';
import { RATES, type Balance, type Measured } from '../../lab/insights/rates.ts';
import type { Reply } from '../../lab/insights/replies.ts';
import type { BlindResults } from '../../lab/insights/verdict.ts';
import { openBranch } from '../../store/chat/conversations.ts';
import type { ChatMessage } from '../../store/database.ts';
import { attempt } from '../notices.svelte.ts';
import { navigate } from '../shell/navigation.svelte.ts';

/** The replies behind a figure: one list, or several to switch between. */
export interface DrillDown {
  title: string;
  groups: [label: string, replies: Reply[]][];
}

type Open = (opening: DrillDown) => void;

const KEY = Symbol();

export function provideDrillDown(open: Open): void {
  setContext(KEY, open);
}

/** Opens the dialog of traces, from any part of the screen. */
export function useDrillDown(): Open {
  return getContext<Open>(KEY);
}

export function drillDownOf(title: string, replies: Reply[]): DrillDown {
  return { title, groups: [['All', replies]] };
}

export function rateDrillDown({ id, hits, among }: Measured, title = RATES[id].label): DrillDown {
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

export function balanceDrillDown(title: string, { helped, harmed, replies }: Balance): DrillDown {
  return {
    title,
    groups: [
      ['Made better', helped],
      ['Made worse', harmed],
      ['All', replies],
    ],
  };
}

export function blindDrillDown(
  { plain, reflected }: BlindResults,
  which: 'rated' | 'finished' = 'rated',
): DrillDown {
  return {
    title: `Blind test: ${which} replies`,
    groups: [
      ['Reflected arm', reflected[which]],
      ['Plain arm', plain[which]],
    ],
  };
}

/** Goes to the branch of its chat that holds this reply. */
export async function showInChat(reply: ChatMessage): Promise<void> {
  if (await attempt('open this chat', openBranch(reply))) navigate('chat', reply.conversationId);
}
