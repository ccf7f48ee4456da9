import {
  afterRetraction,
  announcementsIn,
  lastBoxIn,
  replyProper,
} from '../../../reflection/text/answer.ts';

/** What a reply last puts in a box, or all that follows its last "the answer is"; else null. */
export function announcedIn(reply: string, possible: string[] = []): string | null {
  const box = lastBoxIn(reply);
  const last = announcementsIn(reply, possible).at(-1);
  if (box && box.start > (last?.start ?? -1)) return box.text;
  return (last && reply.slice(last.end).trim()) || null;
}

/** The reply without its thinking, and without what it took back. */
export function standingIn(reply: string): string {
  const proper = replyProper(reply);
  return afterRetraction(proper) || proper;
}
