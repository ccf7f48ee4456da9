import { messageOf } from '../../engine/fault.ts';
import type { UploadSource } from '../../lab/runs/uploads.ts';
import type { HubPart } from '../../lab/tasks/files/hub-layout.ts';

/** The user's uploaded file or hub data set, and the result of reading it. */
export abstract class Upload<Reading extends { count: number } = { count: number }> {
  origin = $state.raw<UploadSource | null>(null);
  /** The configurations and splits of the data set. */
  parts = $state.raw<HubPart[]>([]);
  reading = $state.raw<Reading | null>(null);
  /** Why nothing could be read. */
  fault = $state<string | null>(null);
  busy = $state(false);
  skipsBadRows = $state(false);
  private generation = 0;

  abstract open(origin: UploadSource): void;
  /** Ends the worker that reads it. */
  abstract close(): void;
  /** Describes each bad row, with its position. */
  abstract get badRows(): string[];
  protected abstract listParts(dataSet: string): Promise<HubPart[]>;

  /** Why these questions cannot be run yet. */
  get obstacle(): string | null {
    if (this.busy) return 'The questions are still being read.';
    if (!this.reading) return 'Choose a file of questions, or a hub data set.';
    if (this.reading.count === 0) return 'There is no question to run yet. The reason is above.';
    if (this.skipsBadRows || this.badRows.length === 0) return null;
    return 'The file has bad rows. Correct it, or choose to go on without them.';
  }

  get dataSet(): string | null {
    return this.origin && 'dataSet' in this.origin ? this.origin.dataSet : null;
  }

  skipBadRows(skips: boolean): void {
    this.skipsBadRows = skips;
  }

  protected turnTo(origin: UploadSource): void {
    const isSameSet = 'dataSet' in origin && this.dataSet === origin.dataSet;
    if (!isSameSet) this.parts = [];
    if (origin !== this.origin) this.reading = null;
    this.origin = origin;
  }

  /** Only the latest reading counts. `prepare` comes before `interpret`. */
  protected async read(
    interpret: () => Promise<Reading>,
    prepare?: () => Promise<void>,
  ): Promise<void> {
    const generation = ++this.generation;
    const isLatest = (): boolean => generation === this.generation;
    [this.busy, this.fault, this.skipsBadRows] = [true, null, false];
    try {
      if (this.dataSet !== null && this.parts.length === 0) {
        const parts = await this.listParts(this.dataSet);
        if (!isLatest()) return;
        this.parts = parts;
      }
      await prepare?.();
      if (!isLatest()) return;
      const reading = await interpret();
      if (isLatest()) this.reading = reading;
    } catch (error) {
      if (isLatest()) [this.reading, this.fault] = [null, messageOf(error)];
    } finally {
      if (isLatest()) this.busy = false;
    }
  }
}

/** Removes command-line options from a message, because the form has controls for them. */
export function withoutFlags(message: string): string {
  return message.replace(/ \(--[a-z][a-z ,-]{0,40}\)/g, '');
}
