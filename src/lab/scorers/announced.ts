import { announcementsIn, boxesIn } from '../../reflection/numbers/reply-parts.ts';

/** What a reply last puts in a box, or all that follows its last "the answer is"; else null. */
export function announcedIn(reply: string, possible: string[] = []): string | null {
  const box = boxesIn(reply).at(-1);
  const last = announcementsIn(reply, possible).at(-1);
  if (box && box.start > (last?.start ?? -1)) return box.text.replace(/^\\text\w*\{(.*)\}$/, '$1');
  return (last && reply.slice(last.end).trim()) || null;
}
