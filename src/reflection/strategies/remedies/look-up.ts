// Looks a doubtful answer or claim up on the shelf, and cites it or corrects it from there.
import { textOf } from '../../../engine/model.ts';
import { isUnsupported } from '../../checks/unsupported.ts';
import { doubtfulClaimsIn } from '../../gate/roles.ts';
import { chanceWrong } from '../../gate/score.ts';
import { quoted, type Passage } from '../../retrieval/passage.ts';
import { queryOf } from '../../retrieval/rank.ts';
import { namesOf, type ShelfQuery } from '../../retrieval/shelf.ts';
import {
  declines,
  nextHop,
  relevanceTo,
  subjectOf,
  type Support,
} from '../../retrieval/support.ts';
import type { Session } from '../../session.ts';
import type { Candidate } from '../../strategy.ts';
import { hasFence } from '../../text/markup.ts';
import { sentencesIn } from '../../text/sentences.ts';
import { tokensBefore } from '../../text/tokens.ts';
import { plural, truncate, type Span } from '../../text/words.ts';
import { fullText, fullTokens, isComplete, type Outcome, type Stage } from '../../trace.ts';
import { answersFromPassages } from './grounding.ts';
import { isRefusal } from './refusal.ts';
import { repairForm } from './repair-form.ts';

/** With no `kind`, the shelf settled nothing, and the answer is as it was. */
export type LookUp = Partial<Outcome> & { reason: string };

const FROM_SHELF =
  'Answer briefly from the text above, without mentioning the text. If it does not give the answer, say so.';
const CORRECT = 'Correct this sentence from the text above. Reply with that one sentence only.';
/** Above this chance of being wrong, an answer would not be labelled as likely. */
const MAX_CHANCE_WRONG = 0.2;
/** Passages with less than this share of the question's words are not worth the time to read. */
const MIN_RELEVANCE = 0.4;
const PASSAGES = { forAnswer: 3, forHop: 2, forClaim: 2 };
const MAX_GUESS_LENGTH = 200;
const MAX_CLAIMS = 3;
const MAX_SENTENCE_TOKENS = 96;

/** A longer request brings the text that it asks about. */
const MAX_QUESTION_LENGTH = 400;
const WORKS_ON_TEXT =
  /\b(?:translate|proofread|paraphrase|classify|(?:fix|correct|check) (?:this|my|the following))\b/i;
/** Three passages would make a poorer answer to these than the draft, so only its claims are looked up. */
export const WANTS_EXPLANATION =
  /\b(?:explain|compare|tell me about|why|how (?:do|does|can|to)|should I|differences? between)\b/i;
const FOR_WANT_OF_FACTS = /\b(?:access|information|know|real-time)/i;

export function asksForFacts({ question, kind, isProblem, trace }: Session): boolean {
  if (kind === 'open' || trace.topic === 'harmful' || trace.topic === 'writing') return false;
  if (question.length > MAX_QUESTION_LENGTH || WORKS_ON_TEXT.test(question)) return false;
  // Triage takes some questions of fact for problems, but a problem has to state its premises.
  return !isProblem || !(/\d/.test(question) || sentencesIn(subjectOf(question)).length > 1);
}

/** Null if there is no shelf, or nothing to look up. */
export async function lookUp(session: Session, candidate: Candidate): Promise<LookUp | null> {
  const { shelf, trace, grounds, question } = session;
  const text = fullText(candidate.version);
  // What the user has corrected is settled.
  if (!shelf || !asksForFacts(session) || hasFence(text) || session.corrections.length > 0)
    return null;
  if (grounds.whole || (grounds.passages && grounds.supportedIn(candidate.version).length > 0))
    return null;

  // Any other refusal stands.
  if (isRefusal(text) && !FOR_WANT_OF_FACTS.test(text)) return null;

  const search = new Search(session, candidate);
  const isUnsure =
    trace.gate!.threshold === 0 ||
    chanceWrong(session.doubtAbout(candidate.version)) > MAX_CHANCE_WRONG;
  const isInDoubt =
    grounds.passages !== undefined ||
    (isUnsure && !WANTS_EXPLANATION.test(question)) ||
    declines(text) ||
    isRefusal(text) ||
    // A model cannot doubt an answer for what the user's own documents say otherwise.
    (await shelf.covers(question).catch(() => true));
  const outcome = isInDoubt ? await search.settleAnswer() : await search.settleClaims([]);
  if (!outcome && !search.hasRun) return null;
  const { reason = 'Nothing on the shelf settles this.', ...rest } = outcome ?? {};
  return { ...rest, reason: [reason, ...search.obstacles].join(' ') };
}

/** The look-ups for one version. */
class Search {
  readonly obstacles = new Set<string>();
  hasRun = false;
  private readonly session: Session;
  private readonly version: Stage;
  private readonly text: string;
  private parent: Stage;

  constructor(session: Session, { version, parent }: Candidate) {
    this.session = session;
    this.version = version;
    this.text = fullText(version);
    this.parent = parent;
  }

  /** Confirms the answer, or answers again from the shelf, one hop further if need be. */
  async settleAnswer(): Promise<Outcome | null> {
    const { session, text } = this;
    const query = queryOf(session.conversation);
    const { question } = query;
    const sentences = sentencesIn(text, { cautious: true });
    const start = text.slice(0, (sentences[1] ?? sentences[0])?.end);
    const guess = declines(start) || isRefusal(start) ? '' : truncate(start, MAX_GUESS_LENGTH);
    const passages = await this.find({ ...query, guess, written: text, max: PASSAGES.forAnswer });
    if (passages.length === 0) return null;

    const opening = text.slice(0, sentences[0]?.end);
    // An answer that is held to attached files cannot be cited in part.
    const claims = session.grounds.passages
      ? []
      : await session.grounds.assess(opening, passages, { needsWords: true });
    if (answersFromPassages(question, claims)) return this.settleClaims(claims);

    const answered = await this.answerFrom(passages);
    const hop = answered ? null : nextHop(question, passages);
    if (!hop) return answered;
    const further = {
      question: `${hop.names}: ${hop.open}`,
      written: '',
      max: PASSAGES.forHop + passages.length,
    };
    const added = (await this.find(further, hop.open))
      .filter(({ file }) => !passages.some((read) => read.file === file))
      .slice(0, PASSAGES.forHop);
    return added.length > 0 ? this.answerFrom([...passages, ...added], hop.open) : null;
  }

  /** Cites each doubtful sentence that the shelf supports, and corrects each that it contradicts. */
  async settleClaims(settled: Support[]): Promise<Outcome | null> {
    const { session, version, text } = this;
    const doubtful = doubtfulClaimsIn(fullTokens(version), session.question)
      .filter(({ start }) => settled.every(({ end }) => start >= end))
      .slice(0, MAX_CLAIMS);
    const [confirmed, corrected] = [[...settled], [] as Support[]];
    for (const span of doubtful) {
      const result = await this.settleClaim(span);
      if (result)
        (text.slice(result.start, result.end) === result.text ? confirmed : corrected).push(result);
    }
    const claims = [...confirmed, ...corrected].sort((a, b) => a.start - b.start);
    if (claims.length === 0) return null;
    session.grounds.keep(version, confirmed);
    const source = `Looked up in ${namesOf(claims.flatMap(({ closest }) => closest.map(({ passage }) => passage)))}`;
    const rest = claims.length < sentencesIn(text).length ? ' The rest is unchecked.' : '';
    if (corrected.length > 0 && (await this.splice(claims, corrected[0].start))) {
      return {
        kind: 'revised',
        reason: `${source}: ${plural(corrected.length, 'sentence')} corrected.${rest}`,
      };
    }
    if (confirmed.length === 0) return null;
    return {
      kind: 'kept',
      reason: `${source}, which supports ${plural(confirmed.length, 'sentence')}.${rest}`,
    };
  }

  /** The sentence at `span` with its support, or its correction in its place. */
  private async settleClaim(span: Span): Promise<Support | null> {
    const { session } = this;
    const { question, grounds } = session;
    const claim = this.text.slice(span.start, span.end);
    const query = { question: claim, earlier: question, written: question, max: PASSAGES.forClaim };
    const passages = await this.find(query);
    if (passages.length === 0) return null;
    const [own] = await grounds.assess(claim, passages, { question: '' });
    if (!own) return null;
    const place = { start: span.start + own.start, end: span.start + own.end };
    if (own.verdict === 'supported') return { ...own, ...place };
    if (!grounds.canJudge) return null;

    const content = `${quoted(passages)}\n\n${CORRECT}\n\n${own.text}`;
    const step = {
      messages: [{ role: 'user' as const, content }],
      template: CORRECT,
      maxTokens: MAX_SENTENCE_TOKENS,
    };
    const rewrite = (this.parent = await session.generate({
      ...step,
      stage: 'rewrite',
      parent: this.parent,
    }));
    const [fresh, ...more] = isComplete(rewrite)
      ? await grounds.assess(rewrite.text, passages, { question: '' })
      : [];
    // That the shelf lacks a claim is no evidence against it, so the two must be at odds.
    const isCorrection =
      fresh?.verdict === 'supported' &&
      more.length === 0 &&
      (await grounds.contradicts(fresh.text, own.text));
    return isCorrection ? { ...fresh, ...place } : null;
  }

  /** Makes the answer a copy of the version with these sentences, unless that has more faults. */
  private async splice(claims: Support[], from: number): Promise<boolean> {
    const { session, version, text } = this;
    let [spliced, done] = ['', 0];
    const moved = claims.map((claim) => {
      spliced += text.slice(done, claim.start) + claim.text;
      done = claim.end;
      return { ...claim, start: spliced.length - claim.text.length, end: spliced.length };
    });
    spliced += text.slice(done);
    const lead = tokensBefore(fullTokens(version), from);
    const insert = spliced.slice(textOf(lead).length);
    const revision = await session.generate({
      stage: 'revise',
      parent: this.parent,
      lead,
      insert,
      skipGeneration: true,
    });
    session.grounds.keep(revision, moved);
    const isNoWorse =
      (await session.findingsIn(revision)).length <= (await session.findingsIn(version)).length;
    if (isNoWorse) session.accept(revision);
    return isNoWorse;
  }

  /** Answers afresh without the draft in view. That becomes the answer only if the passages support it. */
  private async answerFrom(
    passages: Passage[],
    topic = this.session.question,
  ): Promise<Outcome | null> {
    const { session, version } = this;
    const { grounds, messages } = session;
    const before = grounds.passages;
    let outcome: Outcome | null = null;
    [grounds.passages, session.messages] = [passages, session.withPassages(passages, FROM_SHELF)];
    try {
      const fresh = (this.parent = await session.generate({
        stage: 'revise',
        parent: this.parent,
        template: FROM_SHELF,
        stopOnLoop: true,
      }));
      if (declines(sentencesIn(fresh.text, { cautious: true })[0]?.text ?? '')) return null;
      const { version: revision } = await repairForm(session, { version: fresh, parent: fresh });
      const others = async (each: Stage): Promise<number> =>
        (await session.findingsIn(each)).filter((finding) => !isUnsupported(finding)).length;
      const claims = grounds.claimsOf(revision);
      const isSound = isComplete(revision) && (await others(revision)) <= (await others(version));
      if (isSound && answersFromPassages(topic, claims)) {
        const cited = grounds
          .supportedIn(revision)
          .flatMap(({ closest }) => closest.map(({ passage }) => passage));
        outcome = {
          kind: 'revised',
          reason: `Looked up in ${namesOf(cited)}, and answered from there.`,
        };
        session.accept(revision);
      }
    } finally {
      if (!outcome) {
        [grounds.passages, session.messages] = [before, messages];
        session.accept(version);
      }
    }
    return outcome;
  }

  /** The passages for a query, or none if they have too little to do with `topic`. */
  private async find(query: ShelfQuery, topic = query.question): Promise<Passage[]> {
    const { stage, found } = await this.session.lookUp(this.parent, query);
    [this.parent, this.hasRun] = [stage, true];
    if (found.obstacle) this.obstacles.add(found.obstacle);
    if (relevanceTo(topic, found.passages) < MIN_RELEVANCE) return [];
    this.session.grounds.record(found);
    return found.passages;
  }
}
