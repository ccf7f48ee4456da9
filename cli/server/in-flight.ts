/** Lets all who want the same thing at the same time share one piece of work. */
export class InFlight<T> {
  private readonly running = new Map<string, Promise<T>>();

  share(key: string, start: () => Promise<T>): Promise<T> {
    const work = this.running.get(key) ?? start().finally(() => this.running.delete(key));
    this.running.set(key, work);
    return work;
  }
}
