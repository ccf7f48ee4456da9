// Kept for the tab, so that half a message survives a reload, an update and a look at another chat.
const keyOf = (conversationId: string | null): string => `unsent:${conversationId ?? 'new'}`;

export function readUnsent(conversationId: string | null): string {
  return sessionStorage.getItem(keyOf(conversationId)) ?? '';
}

export function keepUnsent(conversationId: string | null, text: string): void {
  sessionStorage.removeItem(keyOf(conversationId));
  try {
    if (text) sessionStorage.setItem(keyOf(conversationId), text);
  } catch {
    // Megabytes of pasted text do not fit there, but they are still in the field.
  }
}
