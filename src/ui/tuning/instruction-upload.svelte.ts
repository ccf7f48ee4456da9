import type { UploadSource } from '../../lab/runs/uploads.ts';
import type { InstructionChoices, InstructionsRead } from '../../lab/tuning/instructions.ts';
import { Upload } from '../components/upload.svelte.ts';
import { startTuningWorker } from '../../lab/tuning/worker.ts';

type Reading = InstructionsRead & { count: number };

/** The user's file of instructions, and how it is being read. */
export class InstructionUpload extends Upload<Reading> {
  name = $state('');
  columns = $state.raw<string[]>([]);
  choices = $state.raw<InstructionChoices>({});
  private readonly thread = startTuningWorker();

  get badRows(): string[] {
    return this.reading?.problems ?? [];
  }

  open(origin: Extract<UploadSource, { files: unknown }>): void {
    const [file] = origin.files;
    this.turnTo(origin);
    [this.name, this.columns, this.choices] = [file.path, [], {}];
    void this.read(
      () => this.interpret(),
      async () => void (this.columns = await this.thread.api.open(file)),
    );
  }

  choose(choices: InstructionChoices): void {
    this.choices = { ...this.choices, ...choices };
    void this.read(() => this.interpret());
  }

  close(): void {
    this.thread.end();
  }

  /** Only a hub data set has parts. */
  protected async listParts(): Promise<never[]> {
    return [];
  }

  private async interpret(): Promise<Reading> {
    const read = await this.thread.api.interpret(this.choices);
    return { ...read, count: read.instructions.length };
  }
}
