// A run resumes after a reload. A crashed tab records nothing, so it never repeats a crash unasked.

/** Records a running run as the page unloads. */
export function noteRunning(screen: string, id: string): void {
  sessionStorage.setItem(`running-${screen}`, JSON.stringify([...takeRunningIds(screen), id]));
}

/** The runs of one screen that this tab had going before it reloaded. */
export function takeRunningIds(screen: string): string[] {
  const ids: string[] = JSON.parse(sessionStorage.getItem(`running-${screen}`) ?? '[]');
  sessionStorage.removeItem(`running-${screen}`);
  return ids;
}
