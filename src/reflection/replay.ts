import { checksum } from '../engine/checksum.ts';
import type { Message, Token } from '../engine/model.ts';
import type { AppOptions, AssistantOptions } from './assistant-options.ts';
import { createAssistant } from './assistant.ts';
import { shelfOf } from './retrieval/shelf.ts';
import { Session, type SessionInput } from './session.ts';
import { throwIfOverflowed, type Step } from './step.ts';
import { fullText, type Finding, type Stage, type StageKind, type Trace } from './trace.ts';

/** Where a replay starts to run again: the id of a stage of the original. */
export interface Cut {
  original: Trace;
  from: string;
}

/**
 * Runs a strategy from its start, but serves the stages before the cut from the record. A strategy
 * depends only on what its stages return, so it reaches the cut as it did the first time.
 */
export class ReplaySession extends Session {
  /** The recorded stage that each stage was taken from, by the id that it has in the replay. */
  readonly taken = new Map<string, Stage>();
  private readonly original: Trace;
  private readonly before: Stage[];
  private readonly announce: (stage: Stage) => void;

  constructor(trace: Trace, input: SessionInput, { original, from }: Cut) {
    super(trace, input);
    this.original = structuredClone(original);
    const { stages } = this.original;
    const cut = stages.findIndex(({ id }) => id === from);
    this.before = stages.slice(0, Math.max(0, cut));
    this.announce = (stage) => input.onEvent?.({ type: 'stage-ended', trace, stage });
  }

  override async generate(step: Step): Promise<Stage> {
    const recorded = this.next(step.stage, step.parent, true);
    if (!recorded) return super.generate(step);
    // Strategies tell a version's writer by the identity of its model's info.
    const model = (step.model ?? this.generator).info;
    const stage = this.take(recorded, step.parent, { stage: step.stage, model });
    if (step.stage === 'draft') this.accept(stage);
    throwIfOverflowed(stage, step);
    return stage;
  }

  override adopt(...given: Parameters<Session['adopt']>): Stage {
    const [kind, source, , parent = source] = given;
    const recorded = this.next(kind, parent, true);
    const stage = super.adopt(...given);
    if (recorded) this.taken.set(stage.id, recorded);
    return stage;
  }

  override note(kind: StageKind, parent: Stage, text: string): Stage {
    const recorded = this.next(kind, parent, false);
    return recorded ? this.take(recorded, parent) : super.note(kind, parent, text);
  }

  override async execute(version: Stage): Promise<Stage> {
    const recorded = this.next('execute', version, false);
    return recorded ? this.take(recorded, version) : super.execute(version);
  }

  override async runProgram(parent: Stage, code: string): Promise<Stage> {
    const recorded = this.next('output', parent, false);
    return recorded ? this.take(recorded, parent) : super.runProgram(parent, code);
  }

  /** The checks and the house rules may have changed since, so a recorded check keeps its findings. */
  override async findingsIn(version: Stage): Promise<Finding[]> {
    const id = this.taken.get(version.id)?.id;
    if (!this.before.some(({ stage, parentId }) => stage === 'check' && parentId === id)) {
      return super.findingsIn(version);
    }
    const findings = this.original.findings
      .filter(({ stageId, check }) => stageId === id && check !== 'guideline')
      .map((finding) => ({ ...finding, stageId: version.id }));
    const isListed = this.trace.findings.some(({ stageId }) => stageId === version.id);
    if (!isListed) this.trace.findings.push(...findings);
    // Citations come from the verdicts on its claims.
    await this.grounds.findingsIn(fullText(version));
    return findings;
  }

  override async scoreDraft(draft: Stage): Promise<void> {
    await super.scoreDraft(draft);
    const { gate, stages } = this.original;
    const isWeighedAgain = stages.slice(this.before.length).some(({ stage }) => stage === 'gate');
    if (gate && this.taken.has(draft.id) && !isWeighedAgain) {
      this.trace.gate = { ...this.trace.gate, ...gate };
    }
  }

  /** Finds the recorded stage by its parent, because batched stages may have ended in any order. */
  private next(kind: StageKind, parent: Stage | null, byModel: boolean): Stage | undefined {
    const parentId = parent ? this.taken.get(parent.id)?.id : null;
    const used = new Set(this.taken.values());
    return this.before.find(
      (stage) =>
        stage.parentId === parentId &&
        !used.has(stage) &&
        (stage.model !== null) === byModel &&
        // A draft that had to be cut out of tags is recorded as thinking.
        (stage.stage === kind || (kind === 'draft' && stage.stage === 'think')) &&
        !['stopped', 'failed', null].includes(stage.endReason),
    );
  }

  private take(recorded: Stage, parent: Stage | null, changes: Partial<Stage> = {}): Stage {
    const id = `s${this.trace.stages.length + 1}`;
    const stage = { ...recorded, ...changes, id, parentId: parent?.id ?? null };
    this.trace.stages.push(stage);
    this.taken.set(id, recorded);
    this.announce(stage);
    return stage;
  }
}

/** What a replay runs on, and who watches it. */
export interface ReplayTools extends Pick<
  SessionInput,
  'generator' | 'critic' | 'criticPrompt' | 'openSession' | 'signal'
> {
  onEvent?: () => void;
}

/** What a trace does not record of the setting that it came from. */
type ReplaySetting = Pick<AssistantOptions, 'rules' | 'calibration'> &
  Pick<AppOptions, 'evaluation'> & { messages: Message[] };

/** Runs a recorded reply's strategy again, with its settings, seed and threshold. */
export function replyAgain(
  { original }: Cut,
  { generator, critic, criticPrompt, openSession, signal, onEvent }: ReplayTools,
  { messages, evaluation, ...setting }: ReplaySetting,
): Promise<Trace> {
  const { strategy, settings, seed, think, promptId, gate, stages } = original;
  const first = stages.find(({ model, stage }) => model && stage !== 'notes');
  const thought = think && first?.stage === 'think' ? first : undefined;
  const draft = thought ? stages.find(({ parentId }) => parentId === thought.id) : first;
  const assistant = createAssistant({
    ...setting,
    model: generator,
    critic,
    criticPrompt,
    ...recordedSources(original),
    memory: () => original.memory,
  });
  return assistant.reply(messages, {
    strategy,
    seed,
    think: think?.mode ?? 'off',
    thinkTokens: think?.maxTokens,
    sampling: first?.sampling ?? undefined,
    signal,
    onEvent,
    app: {
      settings,
      promptId,
      evaluation,
      openSession,
      lead: pickedIn(draft),
      thought: pickedIn(thought),
      // The budget's threshold has changed since, and must not be the cause of a difference.
      thresholdFor: gate ? () => gate.threshold : undefined,
    },
  }).trace;
}

/** The passages that the draft was given, and a shelf that has only what was found on the real one. */
function recordedSources({ sources, stages }: Trace): Pick<AssistantOptions, 'sources' | 'shelf'> {
  const { passages = [], given = passages.length, searched = 0, byMeaning = false } = sources ?? {};
  const documents = passages.slice(given).map((passage) => ({ passage }));
  const shelf = shelfOf({ documents, archives: [] }, async () => null);
  return {
    sources: () =>
      given > 0 ? { passages: passages.slice(0, given), searched, byMeaning } : undefined,
    shelf: stages.some(({ stage }) => stage === 'search') ? shelf : undefined,
  };
}

/** The tokens that the user picked for a stage to start with. */
function pickedIn(stage: Stage | undefined): Token[] | undefined {
  return stage?.templateChecksum === checksum('') && stage.lead.length > 0 ? stage.lead : undefined;
}

/** One step in both traces. A side is missing where only the other trace took that step. */
export interface StagePair {
  original?: Stage;
  replayed?: Stage;
}

/** Stages match where they are of one kind, and come in the same turn under matching parents. */
export function pairStages(original: Trace, replay: Trace): StagePair[] {
  const pairs: StagePair[] = original.stages.map((stage) => ({ original: stage }));
  const originalIds = new Map<string | null, string | null>([[null, null]]);
  let last = -1;
  for (const replayed of replay.stages) {
    const at = pairs.findIndex(
      (pair) =>
        !pair.replayed &&
        pair.original!.stage === replayed.stage &&
        pair.original!.parentId === originalIds.get(replayed.parentId),
    );
    if (at < 0) {
      pairs.splice(++last, 0, { replayed });
      continue;
    }
    pairs[at].replayed = replayed;
    originalIds.set(replayed.id, pairs[at].original!.id);
    last = Math.max(last, at);
  }
  return pairs;
}

export function differs({ original, replayed }: StagePair): boolean {
  return !original || !replayed || fullText(original) !== fullText(replayed);
}
