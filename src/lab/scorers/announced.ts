import { ANNOUNCEMENT, boxesIn } from '../../reflection/numbers/reply-parts.ts';

/** What a reply last puts in a box, or all that follows its last "the answer is"; else null. */
export function announcedIn(reply: string): string | null {
  const box = boxesIn(reply).at(-1);
  const last = [...reply.matchAll(ANNOUNCEMENT)].at(-1);
  if (box && box.start > (last?.index ?? -1)) return box.text.replace(/^\\text\w*\{(.*)\}$/, '$1');
  return (last && reply.slice(last.index + last[0].length).trim()) || null;
}
