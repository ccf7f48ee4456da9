const KEY = 'running-experiments';

/** Call it as the page goes. A tab that crashes leaves no note, so it never repeats a crash unasked. */
export function noteRunning(ids: string[]): void {
  sessionStorage.setItem(KEY, JSON.stringify(ids));
}

export function takeNotedIds(): string[] {
  const ids: string[] = JSON.parse(sessionStorage.getItem(KEY) ?? '[]');
  sessionStorage.removeItem(KEY);
  return ids;
}
