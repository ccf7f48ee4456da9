import type { Form } from '../../../lab/probes/form.ts';
import type { Reading } from '../../../lab/probes/planner.ts';
import { startProbesWorker } from '../../../lab/probes/worker.ts';
import type { UploadSource } from '../../../lab/runs/uploads.ts';
import type { HubPart } from '../../../lab/tasks/files/hub-layout.ts';
import { Upload } from '../../components/upload.svelte.ts';

/** The user's uploaded problems. The form keeps the choices that can be stored as plain data. */
export class ProblemUpload extends Upload<Reading> {
  readonly thread = startProbesWorker();
  private readonly form: Form;

  constructor(form: Form) {
    super();
    this.form = form;
    if (form.source === 'own' && form.dataSet)
      this.open($state.snapshot(form.dataSet), form.reading);
  }

  get badRows(): string[] {
    return this.reading?.skipped.map(({ row, reason }) => `${row}: ${reason}`) ?? [];
  }

  /** The message for a file with no wrong chains, unless the form asks for self-reflection. */
  get missingChains(): string | null {
    if (this.reading?.planted !== 0 || this.form.reflection === 'self') return null;
    return 'These problems come with no wrong chain of thought. Add a column named messy_cot, or choose self-reflection, which gathers the model’s own.';
  }

  open(origin: UploadSource, reading: Form['reading'] = {}): void {
    const { form } = this;
    this.turnTo(origin);
    form.dataSet = 'dataSet' in origin ? origin : null;
    form.reading = reading;
    const options = { ...reading, seed: form.seed ?? 0 };
    void this.read(() => this.thread.api.read(origin, options));
  }

  reread(changes: Form['reading']): void {
    this.open(this.origin!, { ...this.form.reading, ...changes });
  }

  close(): void {
    this.thread.end();
  }

  protected listParts(dataSet: string): Promise<HubPart[]> {
    return this.thread.api.listParts(dataSet);
  }
}
