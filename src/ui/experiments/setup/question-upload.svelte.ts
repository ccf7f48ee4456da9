import type { Reading } from '../../../lab/experiments/planner.ts';
import { startExperimentsWorker } from '../../../lab/experiments/worker.ts';
import type { UploadedFile, UploadSource } from '../../../lab/runs/uploads.ts';
import type { Mapping } from '../../../lab/tasks/files/columns.ts';
import type { HubPart } from '../../../lab/tasks/files/hub-layout.ts';
import { describeProblem } from '../../../lab/tasks/files/table.ts';
import { Upload } from '../../components/upload.svelte.ts';

/** The user's uploaded questions, and their choices about how to read them. */
export class QuestionUpload extends Upload<Reading> {
  header = $state(true);
  chosen = $state.raw<Partial<Mapping>>({});
  databases = $state.raw<UploadedFile[]>([]);
  readonly thread = startExperimentsWorker();

  get badRows(): string[] {
    return this.reading?.problems.map(describeProblem) ?? [];
  }

  open(origin: UploadSource, header = true): void {
    this.turnTo(origin);
    [this.header, this.chosen] = [header, {}];
    this.interpret(() => this.thread.api.open(origin, header));
  }

  remap(changes: Partial<Mapping>): void {
    this.chosen = { ...this.chosen, ...changes };
    this.interpret();
  }

  useDatabases(files: UploadedFile[]): void {
    this.databases = files;
    this.interpret();
  }

  close(): void {
    this.thread.end();
  }

  protected listParts(dataSet: string): Promise<HubPart[]> {
    return this.thread.api.listParts(dataSet);
  }

  private interpret(prepare?: () => Promise<void>): void {
    void this.read(() => this.thread.api.interpret(this.chosen, this.databases), prepare);
  }
}
