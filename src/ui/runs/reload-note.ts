/** Call it as the page goes. A tab that crashes leaves no note, so it never repeats a crash unasked. */
export function noteRunning(screen: string, id: string): void {
  sessionStorage.setItem(keyOf(screen), JSON.stringify([...takeNotedIds(screen), id]));
}

export function takeNotedIds(screen: string): string[] {
  const ids: string[] = JSON.parse(sessionStorage.getItem(keyOf(screen)) ?? '[]');
  sessionStorage.removeItem(keyOf(screen));
  return ids;
}

function keyOf(screen: string): string {
  return `running-${screen}`;
}
