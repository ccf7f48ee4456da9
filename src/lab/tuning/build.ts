import { unlessTooLong } from '../../engine/fault.ts';
import type { Message } from '../../engine/model.ts';
import type { CriticPrompt } from '../../reflection/critic-prompt.ts';
import { Session } from '../../reflection/session.ts';
import { review } from '../../reflection/strategies/critique.ts';
import { repairFaults } from '../../reflection/strategies/remedies/repair.ts';
import { trySqlIn } from '../../reflection/tools/sql-sandbox.ts';
import type { SqlSandbox } from '../../reflection/tools/sql.ts';
import { newTrace, type Stage } from '../../reflection/trace.ts';
import type { LoadedModels } from '../runs/queue.ts';
import type { ModelChoice } from '../runs/run.ts';
import { findScorer } from '../tasks/scorers/index.ts';
import type { Item, ScorerId } from '../tasks/task.ts';
import { runRowJob, type JobEnding, type JobRequest } from './job.ts';
import {
  candidateOf,
  compareAnswers,
  critiquesBefore,
  withoutFormOnlyPreference,
  type Candidate,
} from './preference.ts';
import { checkRowCount, type Row } from './row.ts';

export interface Instruction {
  /** The row gets the same id, which is how a build knows where to resume. */
  id: string;
  prompt: Message[];
  /** An answer to improve on, in place of the student's own. */
  draft?: string;
  known?: { item: Item; scorer: ScorerId };
}

/** The instructions to turn into rows, and the models that do it. It is stored as plain data. */
export interface BuildPlan {
  name: string;
  instructions: Instruction[];
  student: ModelChoice;
  /** Null lets the student teach itself. */
  teacher: ModelChoice | null;
  maxTokens: number;
  criticPrompt?: CriticPrompt;
}

interface BuildRequest extends JobRequest {
  /** The rows that exist already. */
  done: Row[];
  sql: SqlSandbox;
}

const TOO_LONG = "This does not fit the model's context window.";

/**
 * The student answers, the teacher criticises and rewrites, and the checks' findings are repaired.
 */
export async function buildRows(plan: BuildPlan, request: BuildRequest): Promise<JobEnding> {
  const { instructions, student, teacher } = plan;
  const done = new Set(request.done.map(({ id }) => id));
  const left = instructions.filter(({ id }) => !done.has(id));
  checkRowCount(done.size + left.length);
  if (left.length === 0) return 'finished';
  const loaded = await request.loadModels(student, teacher);
  return runRowJob(
    {
      choice: student,
      loaded,
      left,
      total: instructions.length,
      lanes: loaded.generator.info.batchSize,
      perform: (instruction, signal) => buildRow(plan, instruction, loaded, request.sql, signal),
    },
    request,
  );
}

async function buildRow(
  { name, maxTokens, criticPrompt }: BuildPlan,
  { id, prompt: messages, draft: given, known }: Instruction,
  { generator, critic }: LoadedModels,
  sql: SqlSandbox,
  signal: AbortSignal,
): Promise<Row> {
  const settings = { maxTokens };
  const trace = newTrace({ id, promptId: id, strategy: 'critique', seed: 0, settings });
  const input = { messages, critic, criticPrompt, signal, background: true, trySql: trySqlIn(sql) };
  const student = new Session(trace, { ...input, generator });
  const teacher = new Session(trace, { ...input, generator: critic });
  const fields = {
    id,
    origin: { kind: 'file', name } as const,
    prompt: messages,
    ...(known && { known: { targets: [known.item.target].flat(), scorer: known.scorer } }),
  };
  const assess = async (version: Stage): Promise<Candidate> => {
    await student.findingsIn(version);
    const candidate = candidateOf(trace, version);
    if (!known) return candidate;
    const tools = { databases: [], sql };
    const score = await findScorer(known.scorer).score(candidate.text, known.item, tools);
    return { ...candidate, score };
  };

  const step = { stage: 'draft', parent: null, model: generator, messages, template: '' } as const;
  const draft = await unlessTooLong(
    student.generate(given ? { ...step, insert: given, skipGeneration: true } : step),
  );
  if (!draft) {
    const nothing = { text: given ?? '', whole: false, faults: null };
    return { ...fields, ...compareAnswers(nothing, null, [TOO_LONG]), dropped: true };
  }
  await student.scoreDraft(draft);
  const revised = (await unlessTooLong(review(teacher, draft, draft)))?.revision ?? draft;
  const repair = await unlessTooLong(repairFaults(student, { version: revised, parent: revised }));
  const version = repair?.version ?? revised;
  const critiques = critiquesBefore(trace, version);
  const verdict = compareAnswers(await assess(draft), await assess(version), critiques);
  return withoutFormOnlyPreference({ ...fields, ...verdict });
}
