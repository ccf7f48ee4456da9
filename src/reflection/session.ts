import { checksum } from '../engine/checksum.ts';
import { Fault, messageOf } from '../engine/fault.ts';
import {
  FIXED_DAY,
  GREEDY,
  type LanguageModel,
  type Message,
  type Sampling,
  type Token,
} from '../engine/model.ts';
import { deriveSeed } from '../engine/random.ts';
import type { Subject } from './checks/check.ts';
import { runChecks } from './checks/index.ts';
import type { CriticPrompt } from './critic-prompt.ts';
import { thresholdForBudget, type ScoredDraft } from './gate/budget.ts';
import {
  borrowedFor,
  mergeCalibrations,
  shippedFor,
  type Calibration,
} from './gate/calibration.ts';
import { withCopiedDoubt } from './gate/copied-doubt.ts';
import { controlScore, decideGate, explainGate, scoreTokens } from './gate/gate.ts';
import type { AnswerKind } from './gate/kind.ts';
import { Grounds } from './retrieval/grounds.ts';
import { isFromUser, withMemories, type MemoryEntry, type Recall } from './retrieval/memory.ts';
import { withPassages, type Passage, type Retrieved } from './retrieval/passage.ts';
import {
  describeFound,
  NOTHING,
  type Found,
  type Shelf,
  type ShelfQuery,
} from './retrieval/shelf.ts';
import { NO_HOUSE_RULES, type HouseRules, type ReflectionSettings } from './settings.ts';
import {
  fillStage,
  throwIfOverflowed,
  type ResolvedStep,
  type Step,
  type Thought,
} from './step.ts';
import { localTime } from './tools/python.ts';
import {
  answerOf,
  fullText,
  fullTokens,
  type Evidence,
  type Finding,
  type GateDecision,
  type Stage,
  type StageKind,
  type Trace,
} from './trace.ts';
import type { Watch } from './watch.ts';

/** The trace and the stage are live objects, which go on changing: copy what you keep. */
export interface TraceEvent {
  type: 'stage-began' | 'token' | 'stage-ended';
  trace: Trace;
  stage: Stage;
}

export interface SessionInput {
  /** The conversation so far, ending with the user's turn. */
  messages: Message[];
  generator: LanguageModel;
  /** The generator reviews itself unless this is given. */
  critic?: LanguageModel;
  /** Runs the SQL in a reply and says what happened, where the question has a database. */
  execute?: (reply: string) => Promise<string>;
  trySql?: Subject['trySql'];
  runPython?: Subject['runPython'];
  /** Memories from earlier conversations, which the model reads before the question. */
  memory?: Recall;
  /** Whether a reply matches the target, or null if it is only graded. Chat has no oracle. */
  oracle?: (reply: string) => Promise<boolean | null>;
  /** Lets a page run the checks in a worker. */
  runChecks?: typeof runChecks;
  /** Passages of attached files, which the model reads before the question. */
  sources?: Retrieved;
  /** Where a doubtful claim is looked up. */
  shelf?: Shelf;
  house?: HouseRules;
  criticPrompt?: CriticPrompt;
  /** Lets a replay supply its own session. */
  openSession?: (trace: Trace, input: SessionInput) => Session;
  /** The generator's calibration. Whatever it leaves out comes from the shipped one, if any. */
  calibration?: Calibration | null;
  /**
   * Gives the gate's threshold from earlier replies. It is not called if the threshold is fixed.
   */
  thresholdFor?: (draft: ScoredDraft) => number | Promise<number>;
  /** Keeps every version within `maxTokens`, prefill included, so that arms can be compared. */
  isLimitFixed?: boolean;
  /** Marks work that nobody is waiting for, which gives way to chat. */
  background?: boolean;
  /** Strings that end every version of the answer. */
  stop?: readonly string[];
  signal?: AbortSignal;
  onEvent?: (event: TraceEvent) => void;
}

const OVER_FILES = 'Answer from the text above. Where the correction below differs, it is right.';

/** The conversation as the model reads it, with memories and passages in its last turn. */
export function messagesToRead(
  {
    messages,
    memory,
    sources,
  }: Pick<SessionInput, 'messages' | 'memory'> & { sources?: Pick<Retrieved, 'passages'> },
  instruction = memory?.recalled.some(isFromUser) ? OVER_FILES : undefined,
): Message[] {
  return withPassages(withMemories(messages, memory?.recalled), sources?.passages, instruction);
}

export function openSession(trace: Trace, input: SessionInput): Session {
  return input.openSession?.(trace, input) ?? new Session(trace, input);
}

/** A strategy's access to models and checks. Every call is recorded in the trace. */
export class Session {
  readonly trace: Trace;
  /** What the model reads to write a version. A look-up adds its passages. */
  messages: Message[];
  readonly grounds: Grounds;
  readonly generator: LanguageModel;
  readonly critic: LanguageModel;
  readonly house: HouseRules;
  readonly criticPrompt?: CriticPrompt;
  readonly calibration: Calibration | null;
  /** What the generator thought before its draft, if thinking is on. */
  thought?: Thought;
  /** What a remedy has found in favour of one version. */
  evidence?: { kind: Evidence; version: Stage };
  /** Whether a program has given another result than the answer, and neither is known to be right. */
  isDisputed = false;
  private readonly input: SessionInput;
  private readonly checked = new Map<Stage, Finding[]>();

  constructor(trace: Trace, input: SessionInput) {
    this.trace = trace;
    this.input = input;
    this.grounds = new Grounds(this, input.sources);
    if (input.memory)
      trace.memory = { recalled: input.memory.recalled, obstacle: input.memory.obstacle };
    this.messages = messagesToRead(input);
    this.generator = input.generator;
    this.critic = input.critic ?? input.generator;
    this.house = input.house ?? NO_HOUSE_RULES;
    this.criticPrompt = input.criticPrompt;
    this.calibration = mergeCalibrations(
      input.calibration ?? null,
      shippedFor(input.generator.info) ?? borrowedFor(input.generator.info),
    );
  }

  get settings(): ReflectionSettings {
    return this.trace.settings;
  }

  get question(): string {
    return this.input.messages.findLast(({ role }) => role === 'user')?.content ?? '';
  }

  get system(): string | undefined {
    return this.messages.find(({ role }) => role === 'system')?.content;
  }

  /** The version that is now the answer. Undefined until the draft begins. */
  get answer(): Stage | undefined {
    return this.trace.stages.find(({ id }) => id === this.trace.answerId);
  }

  /** Everything that the user has written: their turns, the system prompt and their corrections. */
  get userText(): string {
    const own = this.input.messages.filter(({ role }) => role !== 'assistant');
    const notes = this.input.memory?.recalled.filter(({ cause }) => cause !== 'check') ?? [];
    return [...own.map(({ content }) => content), ...notes.map(({ text }) => text)].join('\n');
  }

  /** The user's own corrections that were recalled for this question, oldest first. */
  get corrections(): MemoryEntry[] {
    return this.input.memory?.recalled.filter(isFromUser) ?? [];
  }

  get shelf(): Shelf | undefined {
    return this.input.shelf;
  }

  /** The conversation without passages or memories. */
  get conversation(): Message[] {
    return this.input.messages;
  }

  get isLimitFixed(): boolean {
    return this.input.isLimitFixed ?? false;
  }

  /** The local time. A measurement must not depend on the day that it ran. */
  get now(): string {
    return this.isLimitFixed ? FIXED_DAY : localTime(new Date());
  }

  get runPython(): SessionInput['runPython'] {
    return this.input.runPython;
  }

  get oracle(): SessionInput['oracle'] {
    return this.input.oracle;
  }

  /** The kind of answer, which is known once the draft has been scored. */
  get kind(): AnswerKind {
    return this.trace.gate!.kind!;
  }

  /** Whether the request is a problem to work out. Triage knows better than the draft's shape. */
  get isProblem(): boolean {
    const { topic } = this.trace;
    if (topic === 'puzzle' || topic === 'calculation' || this.kind === 'working') return true;
    return this.kind === 'reasoning' && topic === undefined;
  }

  /** The model that wrote a version. Only that model can continue its tokens. */
  writerOf({ model }: Stage): LanguageModel {
    return model === this.critic.info ? this.critic : this.generator;
  }

  /** Makes this version the answer. */
  accept(version: Stage): void {
    this.trace.answerId = version.id;
  }

  /** Writes the plain answer, which may start with tokens that the user picked. */
  writeDraft(sampling?: Sampling, lead?: Token[], watch?: Watch): Promise<Stage> {
    return this.generate({ stage: 'draft', parent: null, sampling, lead, watch });
  }

  /** The conversation with two more turns: the model's `answer`, and a `request` about it. */
  followUp(answer: string, request: string, messages = this.messages): Message[] {
    return [
      ...messages,
      { role: 'assistant', content: answer },
      { role: 'user', content: request },
    ];
  }

  /** The conversation with a note at the end of the user's last turn. */
  withNote(note: string): Message[] {
    const content = `${this.messages.at(-1)!.content}\n\n${note}`;
    return [...this.messages.slice(0, -1), { role: 'user', content }];
  }

  /** The conversation with these passages, in place of any that it had. */
  withPassages(passages: Passage[], instruction?: string, messages = this.conversation): Message[] {
    const sources = { passages };
    return messagesToRead({ messages, memory: this.input.memory, sources }, instruction);
  }

  /** Runs a model for one stage. Throws a `cancelled` fault if the reply is aborted. */
  async generate(request: Step): Promise<Stage> {
    const { model = this.generator, messages = this.messages } = request;
    const step = { ...request, model, messages };
    const stage = this.begin(step.stage, step.parent, {
      model: model.info,
      templateChecksum: checksum(step.template ?? ''),
      lead: [...(step.lead ?? [])],
      sampling: step.sampling ?? GREEDY,
      seed: step.seed ?? deriveSeed(this.trace.seed, this.trace.stages.length),
      maxTokens: step.maxTokens ?? this.settings.maxTokens,
    });
    if (step.stage === 'draft') this.accept(stage);
    const { signal, background } = this.input;
    const onGrown = (): void => this.emit('token', stage);
    const guess = step.stage === 'revise' ? answerOf(this.trace) : undefined;
    const isBound = this.isLimitFixed && (step.stage === 'revise' || step.stage === 'sample');
    const room = isBound ? this.settings.maxTokens : undefined;
    const filling = { signal, background, guess, room, onGrown };
    await this.record(stage, () =>
      fillStage(stage, this.withStops(this.withThought(step)), filling),
    );
    if (stage.endReason === 'stopped') throw new Fault('cancelled', 'You stopped this reply.');
    throwIfOverflowed(stage, step);
    return stage;
  }

  /** Records a stage made of tokens that `source` has already written. It costs no generation. */
  adopt(kind: 'draft' | 'revise' | 'step', source: Stage, tokens: Token[], parent = source): Stage {
    const { model, endReason } = source;
    const stage = this.begin(kind, parent, { model, lead: tokens, endReason });
    if (kind === 'draft') this.accept(stage);
    this.emit('stage-ended', stage);
    return stage;
  }

  /** Changes a stage that has ended, and announces it again so that it is saved and shown. */
  amend(stage: Stage, changes: Partial<Pick<Stage, 'stage' | 'value' | 'endReason'>>): void {
    this.emit('stage-ended', Object.assign(stage, changes));
  }

  /** Records a stage that code ran, with its result in plain words. */
  note(kind: StageKind, parent: Stage, text: string): Stage {
    const stage = this.begin(kind, parent, { text, endReason: 'end' });
    this.emit('stage-ended', stage);
    return stage;
  }

  /** Runs the checks on a stage, once. The trace keeps the findings, to mark its text. */
  async findingsIn(version: Stage): Promise<Finding[]> {
    if (!this.checked.has(version)) {
      const findings = await this.findingsInText(fullText(version), version.endReason);
      this.checked.set(version, findings);
      this.trace.findings.push(...findings.map((finding) => ({ ...finding, stageId: version.id })));
    }
    return this.checked.get(version)!;
  }

  /** Like `findingsIn`, but also records the check as a stage. */
  async check(version: Stage): Promise<{ stage: Stage; findings: Finding[] }> {
    const findings = await this.findingsIn(version);
    const text = findings.map(({ message }) => message).join('\n') || 'No fault found.';
    return { stage: this.note('check', version, text), findings };
  }

  /** Runs the checks on any text. The trace does not keep these findings. */
  async findingsInText(answer: string, endReason: Stage['endReason']): Promise<Finding[]> {
    const byCode = await (this.input.runChecks ?? runChecks)({
      question: this.question,
      answer,
      system: this.system,
      endReason,
      house: this.house,
      trySql: this.input.trySql,
      runPython: this.runPython,
      userText: this.userText,
    });
    return [...byCode, ...(await this.grounds.findingsIn(answer))].sort(
      (a, b) => a.start - b.start,
    );
  }

  /** The gate's score for any version, in bits. */
  doubtAbout(version: Stage): number {
    return scoreTokens(withCopiedDoubt(this.trace, version), this.question, this.calibration).score;
  }

  /** Checks and scores the draft, without acting on either. */
  async scoreDraft(draft: Stage): Promise<void> {
    const { settings, calibration } = this;
    const tokens = fullTokens(draft);
    // A cut-off answer does not fire the gate, because a revision would reach the same limit.
    const faulty = (await this.findingsIn(draft)).some(({ check }) => check !== 'cut-off');
    const weighed = { ...scoreTokens(tokens, this.question, calibration), faulty };
    if (settings.signal !== 'doubt') {
      weighed.score = controlScore(settings.signal, tokens, this.trace.seed);
    }
    const threshold =
      settings.threshold ??
      (await this.input.thresholdFor?.(weighed)) ??
      thresholdForBudget(settings, weighed, [], calibration);
    this.trace.gate = decideGate(weighed, threshold, calibration);
  }

  /** Records the draft's checks and the gate's decision as stages. */
  async recordGate(draft: Stage): Promise<{ stage: Stage; decision: GateDecision }> {
    const decision = this.trace.gate!;
    const { stage: checks } = await this.check(draft);
    const text = explainGate(decision, this.settings.signal, Boolean(draft.model?.server));
    const stage = this.note('gate', checks, text);
    return { stage, decision };
  }

  async execute(version: Stage): Promise<Stage> {
    const { execute } = this.input;
    if (!execute) {
      throw new Fault('bad-input', 'SQL feedback needs a database. Choose another feedback.');
    }
    const stage = this.begin('execute', version, { input: fullText(version) });
    await this.record(stage, async () => {
      stage.text = await execute(stage.input);
      stage.endReason = 'end';
    });
    return stage;
  }

  /** Searches the shelf. A part of it that cannot be read is named in `obstacle`, and does not throw. */
  async lookUp(parent: Stage, query: ShelfQuery): Promise<{ stage: Stage; found: Found }> {
    const stage = this.begin('search', parent, { input: query.question });
    let found!: Found;
    await this.record(stage, async () => {
      found = await this.shelf!.search(query, this.input.signal).catch((error: unknown) => ({
        ...NOTHING,
        obstacle: messageOf(error),
      }));
      stage.text = describeFound(found);
      stage.endReason = this.input.signal?.aborted ? 'stopped' : 'end';
    });
    if (stage.endReason === 'stopped') throw new Fault('cancelled', 'You stopped this reply.');
    return { stage, found };
  }

  /** Runs Python in the sandbox. A program that does not finish gives a stage that `failed`. */
  async runProgram(parent: Stage, code: string): Promise<Stage> {
    const stage = this.begin('output', parent, { input: code });
    await this.record(stage, async () => {
      const result = await this.runPython!({ code, now: this.now }).catch((error: unknown) => ({
        message: messageOf(error),
      }));
      stage.text = 'value' in result ? result.value : result.message;
      stage.endReason = 'value' in result ? 'end' : 'failed';
    });
    return stage;
  }

  /**
   * A step that continues part of the answer also reads the thinking before it, which is cached.
   */
  private withThought(step: ResolvedStep): ResolvedStep {
    const { thought, generator, messages } = this;
    const goesOn = step.stage === 'step' || (step.stage === 'revise' && step.lead !== undefined);
    const isSamePrompt = step.model === generator && step.messages === messages;
    return thought && goesOn && isSamePrompt ? { ...step, thinking: true, thought } : step;
  }

  private withStops(step: ResolvedStep): ResolvedStep {
    const { stop } = this.input;
    const isAnswer = ['draft', 'revise', 'sample'].includes(step.stage);
    return stop && isAnswer ? { ...step, stop: [...(step.stop ?? []), ...stop] } : step;
  }

  private async record(stage: Stage, work: () => Promise<void>): Promise<void> {
    const began = performance.now();
    try {
      if (this.input.signal?.aborted) stage.endReason = 'stopped';
      else await work();
    } finally {
      stage.endReason ??= 'failed';
      stage.latencyMs = performance.now() - began;
      this.emit('stage-ended', stage);
    }
  }

  private begin(kind: StageKind, parent: Stage | null, fields: Partial<Stage>): Stage {
    const stage: Stage = {
      id: `s${this.trace.stages.length + 1}`,
      parentId: parent?.id ?? null,
      promptId: this.trace.promptId,
      stage: kind,
      model: null,
      templateChecksum: null,
      input: '',
      lead: [],
      text: '',
      tokens: [],
      sampling: null,
      seed: null,
      maxTokens: null,
      promptTokens: 0,
      cachedTokens: 0,
      latencyMs: 0,
      computeMs: 0,
      endReason: null,
      ...fields,
    };
    this.trace.stages.push(stage);
    this.emit('stage-began', stage);
    return stage;
  }

  private emit(type: TraceEvent['type'], stage: Stage): void {
    this.input.onEvent?.({ type, trace: this.trace, stage });
  }
}
