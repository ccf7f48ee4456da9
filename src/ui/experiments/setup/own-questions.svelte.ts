import type { HubPart } from '../../../formats/questions/hub-layout.ts';
import type { Mapping } from '../../../formats/questions/mapping.ts';
import { messageOf } from '../../../reflection/fault.ts';
import type { LabThread } from '../lab-thread.ts';
import type { Picked } from '../picked.ts';
import type { Origin, Reading } from './planner.ts';

/** The person's own file or data set, and what they have said about how to read it. */
export class OwnQuestions {
  origin = $state.raw<Origin | null>(null);
  /** What the data set offers. */
  parts = $state.raw<HubPart[]>([]);
  header = $state(true);
  chosen = $state.raw<Partial<Mapping>>({});
  databases = $state.raw<Picked[]>([]);
  reading = $state.raw<Reading | null>(null);
  /** Why nothing could be read. */
  fault = $state<string | null>(null);
  busy = $state(false);
  skipsBadRows = $state(false);
  private readonly thread: LabThread;
  private turn = 0;

  constructor(thread: LabThread) {
    this.thread = thread;
  }

  /** What stands between these questions and a run. */
  get obstacle(): string | null {
    if (this.busy) return 'The questions are still being read.';
    if (!this.reading) return 'Choose a file of questions, or a hub data set.';
    if (this.reading.count === 0) return 'There is no question to run yet. See Questions, above.';
    if (this.reading.problems.length === 0 || this.skipsBadRows) return null;
    return 'The file has bad rows. Mend it, or choose to go on without them.';
  }

  open(origin: Origin, header = true): void {
    const isSameSet = 'dataSet' in origin && this.dataSet === origin.dataSet;
    if (!isSameSet) this.parts = [];
    if (origin !== this.origin) this.reading = null;
    [this.origin, this.header, this.chosen] = [origin, header, {}];
    void this.read(async (isLatest) => {
      if ('dataSet' in origin && this.parts.length === 0) {
        const parts = await this.thread.ask((lab) => lab.listParts(origin.dataSet));
        if (!isLatest()) return;
        this.parts = parts;
      }
      await this.thread.ask((lab) => lab.open(origin, header));
    });
  }

  remap(changes: Partial<Mapping>): void {
    this.chosen = { ...this.chosen, ...changes };
    void this.read();
  }

  skipBadRows(skips: boolean): void {
    this.skipsBadRows = skips;
  }

  useDatabases(files: Picked[]): void {
    this.databases = files;
    void this.read();
  }

  get dataSet(): string | null {
    return this.origin && 'dataSet' in this.origin ? this.origin.dataSet : null;
  }

  private async read(prepare?: (isLatest: () => boolean) => Promise<void>): Promise<void> {
    const turn = ++this.turn;
    const isLatest = (): boolean => turn === this.turn;
    [this.busy, this.fault, this.skipsBadRows] = [true, null, false];
    try {
      await prepare?.(isLatest);
      if (!isLatest()) return;
      const reading = await this.thread.ask((lab) => lab.interpret(this.chosen, this.databases));
      if (isLatest()) this.reading = reading;
    } catch (error) {
      if (isLatest()) [this.reading, this.fault] = [null, messageOf(error)];
    } finally {
      if (isLatest()) this.busy = false;
    }
  }
}
