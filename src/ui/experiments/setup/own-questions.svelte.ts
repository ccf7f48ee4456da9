import type { Reading } from '../../../lab/experiments/planner.ts';
import type { Picked, UploadSource } from '../../../lab/runs/uploads.ts';
import type { HubPart } from '../../../lab/tasks/files/hub-layout.ts';
import type { Mapping } from '../../../lab/tasks/files/mapping.ts';
import { describeProblem } from '../../../lab/tasks/files/table.ts';
import { OwnSource } from '../../components/upload.svelte.ts';
import { LabThread } from '../lab-thread.ts';

/** The user's uploaded questions, and their choices about how to read them. */
export class OwnQuestions extends OwnSource<Reading> {
  header = $state(true);
  chosen = $state.raw<Partial<Mapping>>({});
  databases = $state.raw<Picked[]>([]);
  readonly thread = new LabThread();

  get badRows(): string[] {
    return this.reading?.problems.map(describeProblem) ?? [];
  }

  open(origin: UploadSource, header = true): void {
    this.turnTo(origin);
    [this.header, this.chosen] = [header, {}];
    this.interpret(() => this.thread.ask((lab) => lab.open(origin, header)));
  }

  remap(changes: Partial<Mapping>): void {
    this.chosen = { ...this.chosen, ...changes };
    this.interpret();
  }

  useDatabases(files: Picked[]): void {
    this.databases = files;
    this.interpret();
  }

  close(): void {
    this.thread.close();
  }

  protected listParts(dataSet: string): Promise<HubPart[]> {
    return this.thread.ask((lab) => lab.listParts(dataSet));
  }

  private interpret(prepare?: () => Promise<void>): void {
    void this.read(
      () => this.thread.ask((lab) => lab.interpret(this.chosen, this.databases)),
      prepare,
    );
  }
}
