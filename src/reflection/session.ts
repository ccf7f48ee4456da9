import { checksum } from '../engine/checksum.ts';
import { Fault } from '../engine/fault.ts';
import {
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
import { followBudget, type Weighed } from './gate/budget.ts';
import { laidOver, shippedFor, type Calibration } from './gate/calibration.ts';
import { withFirstDoubt } from './gate/copied-doubt.ts';
import { controlScore, decideGate, explainGate, weigh } from './gate/gate.ts';
import type { AnswerKind } from './gate/kind.ts';
import { NO_HOUSE_RULES, type HouseRules } from './house-rules.ts';
import { withLessons, type Recall } from './retrieval/memory.ts';
import { withPassages, type Retrieved } from './retrieval/passage.ts';
import type { ReflectionSettings } from './settings.ts';
import { fillStage, type Step, type Thought } from './step.ts';
import {
  answerOf,
  fullText,
  fullTokens,
  type Finding,
  type GateDecision,
  type Stage,
  type StageKind,
  type Trace,
} from './trace.ts';

/** The trace and the stage are live objects, which go on changing: copy what you keep. */
export interface TraceEvent {
  type: 'stage-began' | 'token' | 'stage-ended';
  trace: Trace;
  stage: Stage;
}

export interface SessionInput {
  /** The conversation so far, ending with the person's turn. */
  messages: Message[];
  generator: LanguageModel;
  /** The generator reviews itself unless this is given. */
  critic?: LanguageModel;
  /** Runs the SQL in a reply and says what happened, where the question has a database. */
  execute?: (reply: string) => Promise<string>;
  trySql?: Subject['trySql'];
  /** Lessons from earlier conversations, which the model reads before the question. */
  memory?: Recall;
  /** Whether a reply matches the known answer; null where it is only graded. Chat has none. */
  oracle?: (reply: string) => Promise<boolean | null>;
  /** For a page, which runs the checks off its own thread. */
  runChecks?: typeof runChecks;
  /** Passages of attached files, which the model reads before the question. */
  sources?: Retrieved;
  house?: HouseRules;
  criticPrompt?: CriticPrompt;
  /** Gives the session that records a trace, for a replay. */
  openSession?: (trace: Trace, input: SessionInput) => Session;
  /** The generator's own. What it leaves out comes from the shipped one, if there is one. */
  calibration?: Calibration | null;
  /** For a caller that remembers earlier replies. Asked once, unless the threshold is fixed. */
  thresholdFor?: (draft: Weighed) => number | Promise<number>;
  /** No version may be longer than the limit on tokens, so that arms can be compared. */
  isLimitFixed?: boolean;
  /** For work that nobody is waiting on, which gives way to chat. */
  background?: boolean;
  /** Strings that end every version of the answer. */
  stop?: readonly string[];
  signal?: AbortSignal;
  onEvent?: (event: TraceEvent) => void;
}

/** The conversation as the model reads it, with the lessons and passages in its last turn. */
export function messagesToRead({
  messages,
  memory,
  sources,
}: Pick<SessionInput, 'messages' | 'memory' | 'sources'>): Message[] {
  return withPassages(withLessons(messages, memory?.recalled), sources?.passages);
}

export function openSession(trace: Trace, input: SessionInput): Session {
  return input.openSession?.(trace, input) ?? new Session(trace, input);
}

/** What a strategy works with. Everything that it does through this is recorded in the trace. */
export class Session {
  readonly trace: Trace;
  readonly messages: Message[];
  readonly generator: LanguageModel;
  readonly critic: LanguageModel;
  readonly house: HouseRules;
  readonly criticPrompt?: CriticPrompt;
  readonly calibration: Calibration | null;
  /** What the generator thought before its draft, where Think is on. */
  thought?: Thought;
  private readonly input: SessionInput;
  private readonly checked = new Map<Stage, Finding[]>();

  constructor(trace: Trace, input: SessionInput) {
    this.trace = trace;
    this.input = input;
    if (input.sources) trace.sources = input.sources;
    if (input.memory)
      trace.memory = { recalled: input.memory.recalled, obstacle: input.memory.obstacle };
    this.messages = messagesToRead(input);
    this.generator = input.generator;
    this.critic = input.critic ?? input.generator;
    this.house = input.house ?? NO_HOUSE_RULES;
    this.criticPrompt = input.criticPrompt;
    this.calibration = laidOver(input.calibration ?? null, shippedFor(input.generator.info));
  }

  get settings(): ReflectionSettings {
    return this.trace.settings;
  }

  get question(): string {
    return this.input.messages.findLast(({ role }) => role === 'user')?.content ?? '';
  }

  /** All that the person has written. */
  get given(): string {
    const own = this.input.messages.filter(({ role }) => role !== 'assistant');
    const notes = this.input.memory?.recalled.filter(({ cause }) => cause !== 'check') ?? [];
    return [...own.map(({ content }) => content), ...notes.map(({ text }) => text)].join('\n');
  }

  /** As it was written, without passages or lessons. */
  get conversation(): Message[] {
    return this.input.messages;
  }

  get isLimitFixed(): boolean {
    return this.input.isLimitFixed ?? false;
  }

  get oracle(): SessionInput['oracle'] {
    return this.input.oracle;
  }

  /** Known once the draft has been weighed. */
  get kind(): AnswerKind {
    return this.trace.gate!.kind!;
  }

  /** The model that can go on from a version's tokens, which are in its vocabulary. */
  writerOf({ model }: Stage): LanguageModel {
    return model === this.critic.info ? this.critic : this.generator;
  }

  /** Makes this version the answer. */
  accept(version: Stage): void {
    this.trace.answerId = version.id;
  }

  /** The plain answer, which may start with tokens that the person picked. */
  writeDraft(sampling?: Sampling, lead?: Token[]): Promise<Stage> {
    const { generator: model, messages } = this;
    return this.generate({
      stage: 'draft',
      parent: null,
      model,
      messages,
      template: '',
      sampling,
      lead,
    });
  }

  /** Runs a model for one stage. Throws a `cancelled` fault if the person stops it. */
  async generate(step: Step): Promise<Stage> {
    const stage = this.begin(step.stage, step.parent, {
      model: step.model.info,
      templateChecksum: checksum(step.template ?? ''),
      lead: [...(step.lead ?? [])],
      sampling: step.sampling ?? GREEDY,
      seed: deriveSeed(this.trace.seed, this.trace.stages.length),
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
    // What the window cut off must not replace an answer that was whole.
    if (stage.endReason === 'context-full' && step.stage !== 'draft' && step.raw === undefined) {
      throw new Fault('context-overflow', 'The context window filled up during reflection.');
    }
    return stage;
  }

  /** A version of the answer made of tokens that `source` already wrote. It costs nothing. */
  adopt(kind: 'draft' | 'revise' | 'step', source: Stage, tokens: Token[], parent = source): Stage {
    const { model, endReason } = source;
    const stage = this.begin(kind, parent, { model, lead: tokens, endReason });
    if (kind === 'draft') this.accept(stage);
    this.emit('stage-ended', stage);
    return stage;
  }

  /** Changes a stage that has ended, and announces it again so that it is saved and shown. */
  amend(stage: Stage, changes: Partial<Pick<Stage, 'stage' | 'value'>>): void {
    this.emit('stage-ended', Object.assign(stage, changes));
  }

  /** Records what code found, in plain words. */
  note(kind: StageKind, parent: Stage, text: string): Stage {
    const stage = this.begin(kind, parent, { text, endReason: 'end' });
    this.emit('stage-ended', stage);
    return stage;
  }

  /** The faults that code finds in a stage's text. The trace keeps them, to mark that text. */
  async faultsIn(version: Stage): Promise<Finding[]> {
    if (!this.checked.has(version)) {
      const findings = await this.faultsInText(fullText(version), version.endReason);
      this.checked.set(version, findings);
      this.trace.findings.push(...findings.map((finding) => ({ ...finding, stageId: version.id })));
    }
    return this.checked.get(version)!;
  }

  /** The same, as a stage of its own. */
  async check(version: Stage): Promise<{ stage: Stage; findings: Finding[] }> {
    const findings = await this.faultsIn(version);
    const text = findings.map(({ message }) => message).join('\n') || 'No fault found.';
    return { stage: this.note('check', version, text), findings };
  }

  /** The faults in a text that is no one stage's, which the trace does not keep. */
  faultsInText(answer: string, endReason: Stage['endReason']): Promise<Finding[]> {
    return (this.input.runChecks ?? runChecks)({
      question: this.question,
      answer,
      system: this.messages.find(({ role }) => role === 'system')?.content,
      endReason,
      house: this.house,
      trySql: this.input.trySql,
      passages: this.trace.sources?.passages,
      given: this.given,
    });
  }

  /** The gate's score for any version, in bits. */
  doubtAbout(version: Stage): number {
    return weigh(withFirstDoubt(this.trace, version), this.question, this.calibration).score;
  }

  /** Checks and scores the draft, without acting on either. */
  async weigh(draft: Stage): Promise<void> {
    const { settings, calibration } = this;
    const tokens = fullTokens(draft);
    // An answer that the person's own limit cut off is marked, but reflection would be cut off too.
    const faulty = (await this.faultsIn(draft)).some(({ check }) => check !== 'cut-off');
    const weighed = { ...weigh(tokens, this.question, calibration), faulty };
    if (settings.signal !== 'doubt') {
      weighed.score = controlScore(settings.signal, tokens, this.trace.seed);
    }
    const threshold =
      settings.threshold ??
      (await this.input.thresholdFor?.(weighed)) ??
      followBudget(settings, weighed, [], calibration);
    this.trace.gate = decideGate(weighed, threshold, calibration);
  }

  /** Puts the checks of the draft and the gate's decision on record. */
  async gate(draft: Stage): Promise<{ stage: Stage; decision: GateDecision }> {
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

  /** A step that goes on from a part of the answer reads the thinking behind it, which is cached. */
  private withThought(step: Step): Step {
    const { thought, generator, messages } = this;
    const goesOn = step.stage === 'step' || (step.stage === 'revise' && step.lead !== undefined);
    const isSamePrompt = step.model === generator && step.messages === messages;
    return thought && goesOn && isSamePrompt ? { ...step, thinking: true, thought } : step;
  }

  private withStops(step: Step): Step {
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
