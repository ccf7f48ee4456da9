// The passages that one reply is held to, and what they say of each of its versions.
import { unlessTooLong } from '../../engine/fault.ts';
import type { LanguageModel } from '../../engine/model.ts';
import { ignoredCorrection, unsupportedIn } from '../checks/unsupported.ts';
import { kindOf, wantsOverview } from '../gate/kind.ts';
import { isSmallModel } from '../settings.ts';
import type { Step } from '../step.ts';
import { splitSentences } from '../text/sentences.ts';
import { fullText, versionsOf, type Finding, type Stage, type Trace } from '../trace.ts';
import { contradicts, ENTAILMENT_PROMPT, judgeClaims, type Judge } from './entailment.ts';
import type { MemoryEntry } from './memory.ts';
import type { Passage, Retrieved, Sources } from './passage.ts';
import { bestOf, rankPassages } from './rank.ts';
import { assessSupport, type Support } from './support.ts';

/** The part of a session that is needed here. */
interface Host {
  trace: Trace;
  question: string;
  userText: string;
  corrections: MemoryEntry[];
  generator: LanguageModel;
  critic: LanguageModel;
  answer?: Stage;
  generate(step: Step): Promise<Stage>;
  amend(stage: Stage, changes: Pick<Stage, 'endReason'>): void;
}

const PASSAGES_FOR_A_SENTENCE = 2;

export class Grounds {
  /** Every claim of a new version must rest on these. Undefined leaves the model free. */
  passages?: Passage[];
  /** All the passages of the files, where the model reads them in parts. */
  readonly whole?: Passage[];
  private readonly host: Host;
  private readonly claims = new Map<string, Support[]>();
  private readonly verdicts = new Map<string, Stage>();

  constructor(host: Host, retrieved?: Retrieved) {
    this.host = host;
    if (!retrieved) return;
    const { whole, ...sources } = retrieved;
    [this.passages, this.whole, host.trace.sources] = [sources.passages, whole, sources];
  }

  /** Adds passages to the trace, after those that the draft was given. */
  record({ passages, searched, byMeaning }: Retrieved): void {
    const { trace } = this.host;
    const before: Sources = trace.sources ?? { passages: [], searched, byMeaning };
    const added = passages.filter((passage) => indexIn(before.passages, passage) < 0);
    if (added.length === 0) return;
    const given = before.given ?? before.passages.length;
    trace.sources = { ...before, given, passages: [...before.passages, ...added] };
  }

  /** The verdicts on the claims of a version that has been checked. */
  claimsOf(version: Stage): Support[] {
    return this.claims.get(fullText(version)) ?? [];
  }

  supportedIn(version: Stage): Support[] {
    return this.claimsOf(version).filter(({ verdict }) => verdict === 'supported');
  }

  /** Keeps the verdicts on some claims of a version that is not held to passages as a whole. */
  keep(version: Stage, claims: Support[]): void {
    this.claims.set(fullText(version), claims);
  }

  /** Whether claims are judged by their meaning. */
  get canJudge(): boolean {
    return this.judge !== null;
  }

  /**
   * Judges each claim of a text. With `needsWords`, a text that fails by its words gets no judge. An
   * empty `question` is for a sentence that does not answer it.
   */
  async assess(
    text: string,
    passages: Passage[],
    { needsWords = false, question = this.host.question } = {},
  ): Promise<Support[]> {
    const { judge } = this;
    const { userText } = this.host;
    const evidence = { question, userText, passages };
    const claims = assessSupport(text, evidence);
    const isFiction =
      question !== '' && kindOf(question, text) === 'open' && !wantsOverview(question);
    const isHopeless = needsWords && claims.every(({ verdict }) => verdict === 'unsupported');
    return !judge || isFiction || isHopeless ? claims : judgeClaims(claims, evidence, judge);
  }

  contradicts(one: string, other: string): Promise<boolean> {
    return contradicts(one, other, this.judge!);
  }

  async findingsIn(answer: string): Promise<Finding[]> {
    const { question, corrections } = this.host;
    const passages = this.whole ? await closestIn(this.whole, answer) : this.passages;
    if (!passages) return [];
    let claims = await this.assess(answer, passages);
    const correction = corrections.at(-1);
    // The user's correction outranks the file, so the file cannot speak against a claim.
    if (correction) claims = claims.map(withoutObjection);
    const ignored = correction ? ignoredCorrection(answer, correction, { question, passages }) : [];
    this.claims.set(answer, ignored.length > 0 ? [] : claims);
    return [...ignored, ...unsupportedIn(question, answer, claims)];
  }

  /** Records which passage supports each claim of each version. */
  cite(): void {
    const { trace } = this.host;
    if (!trace.sources) return;
    const quotes = versionsOf(trace).flatMap((version) =>
      this.supportedIn(version).flatMap(({ start, end, closest }) =>
        closest.map(({ passage, ...quote }) => ({
          stageId: version.id,
          start,
          end,
          passage,
          quote,
        })),
      ),
    );
    for (const { passage } of quotes) this.record({ ...trace.sources, passages: [passage] });
    const { passages } = trace.sources;
    const citations = quotes.map((each) => ({ ...each, passage: indexIn(passages, each.passage) }));
    trace.sources = { ...trace.sources, citations };
  }

  private get judge(): Judge | null {
    const { host, verdicts } = this;
    // Models of under a billion parameters judged no better than a coin.
    const model = [host.generator, host.critic].find(({ info }) => !isSmallModel(info));
    if (!model || host.trace.strategy === 'none') return null;
    const template = JSON.stringify(ENTAILMENT_PROMPT);
    return async (messages) => {
      const key = messages.at(-1)!.content;
      if (verdicts.has(key)) return verdicts.get(key)!;
      // Checks also run after a reply has been stopped, or has failed.
      if (host.trace.outcome) return null;
      const step = { stage: 'entail', parent: host.answer ?? null, maxTokens: 1 } as const;
      const stage = await unlessTooLong(host.generate({ ...step, model, messages, template }));
      if (!stage) return null;
      host.amend(stage, { endReason: 'end' });
      verdicts.set(key, stage);
      return stage;
    };
  }
}

function withoutObjection(claim: Support): Support {
  const unknown = claim.unknown.filter(({ isElsewhere }) => !isElsewhere);
  return claim.verdict === 'supported' ? claim : { ...claim, unknown, verdict: 'undecided' };
}

function indexIn(passages: Passage[], { file, text }: Passage): number {
  return passages.findIndex((other) => other.file === file && other.text === text);
}

/** The passages of a long file on which the sentences of its summary rest. */
async function closestIn(whole: Passage[], summary: string): Promise<Passage[]> {
  const index = whole.map((passage) => ({ passage }));
  const found = new Set<Passage>();
  for (const question of splitSentences(summary)) {
    const best = bestOf(await rankPassages(index, { question }), PASSAGES_FOR_A_SENTENCE);
    for (const passage of best) found.add(passage);
  }
  return [...found];
}
