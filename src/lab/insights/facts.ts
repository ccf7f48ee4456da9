import { isOfForm } from '../../reflection/checks/check.ts';
import { isThinkingOn, type ReflectionSettings } from '../../reflection/settings.ts';
import {
  timeOf,
  type BlindTurn,
  type GateDecision,
  type OutcomeKind,
  type Stage,
  type StageKind,
  type Trace,
} from '../../reflection/trace.ts';

/** A stage with counts in place of its tokens. */
export interface StageOutline extends Omit<Stage, 'lead' | 'tokens'> {
  leadLength: number;
  written: number;
}

interface TraceOutline extends Omit<Trace, 'stages'> {
  stages: StageOutline[];
}

/** What all the stages of one kind cost in one reply. */
interface StageCost {
  stage: StageKind;
  written: number;
  /** Prompt tokens that were computed, and not taken from the cache. */
  read: number;
  ms: number;
}

export interface VersionFacts {
  id: string;
  /** Distinct faults that the code checks found. */
  faults: number;
  /** How many of the faults are unsupported claims, and how many are only faults of form. */
  unsupported: number;
  ofForm: number;
}

/** All that the figures need of a trace that has ended. It holds no text. */
export interface TraceFacts {
  id: string;
  createdAt: number;
  model: string;
  /** The strategy's id in chat, which tells Thorough from Auto. */
  strategy: string;
  budget: Pick<ReflectionSettings, 'budget' | 'budgetOf' | 'threshold'>;
  outcome: OutcomeKind;
  /** Null where the strategy did not ask the gate. */
  gate: Pick<GateDecision, 'fired' | 'cause'> | null;
  /** The draft, then each revision. */
  versions: VersionFacts[];
  answerId: string | null;
  offeredId: string | null;
  hadSources: boolean;
  costs: StageCost[];
  blind?: BlindTurn;
  /** Think was on, so the thinking belongs to the draft and not to reflection. */
  hadThink?: true;
}

/** A trace with no outcome is one that a closed tab left behind. */
export function factsOf(trace: TraceOutline): TraceFacts {
  const { id, createdAt, settings, stages, gate, blind } = trace;
  const { budget, budgetOf, threshold } = settings;
  const versions = stages.filter(({ stage }) => stage === 'draft' || stage === 'revise');
  const askedGate = gate !== null && stages.some(({ stage }) => stage === 'gate');
  const outcome = trace.outcome?.kind ?? 'stopped';
  return {
    id,
    createdAt,
    model: stages.find(({ model }) => model)?.model?.id ?? '',
    strategy: trace.strategy === 'auto' && threshold === 0 ? 'thorough' : trace.strategy,
    budget: { budget, budgetOf, threshold },
    outcome,
    gate: askedGate ? { fired: gate.fired, cause: gate.cause } : null,
    versions: versions.map((version) => versionFacts(version.id, trace)),
    answerId: answerIdOf(trace, versions),
    offeredId: offeredIdOf(trace, versions),
    hadSources: trace.sources !== undefined,
    costs: costsOf(stages),
    ...(blind && { blind }),
    ...(isThinkingOn(trace.think) && { hadThink: true }),
  };
}

function versionFacts(id: string, { findings }: TraceOutline): VersionFacts {
  // A cut-off comes from the user's token limit, so it is no fault of the version, as in the gate.
  const own = findings.filter(({ stageId, check }) => stageId === id && check !== 'cut-off');
  const distinct = (some: typeof own): number => new Set(some.map(({ message }) => message)).size;
  const unsupported = own.filter(({ check }) => check === 'unsupported');
  return {
    id,
    faults: distinct(own),
    unsupported: distinct(unsupported),
    ofForm: distinct(own.filter(isOfForm)),
  };
}

/** If the draft's own path wins a search, the answer is a copy of the draft and not a revision. */
function answerIdOf({ outcome, answerId }: TraceOutline, versions: StageOutline[]): string | null {
  const [draft, answer] = [versions[0], versions.find(({ id }) => id === answerId)];
  const isCopy = answer?.input === '' && answer.leadLength === draft.leadLength + draft.written;
  return outcome?.kind === 'kept' && isCopy ? draft.id : answerId;
}

function offeredIdOf({ outcome }: TraceOutline, versions: StageOutline[]): string | null {
  if (outcome?.kind !== 'offered') return null;
  const written = versions.slice(1).findLast(({ text, leadLength }) => text.trim() || leadLength);
  return outcome.offeredId ?? written?.id ?? null;
}

function costsOf(stages: StageOutline[]): StageCost[] {
  const costs = new Map<StageKind, StageCost>();
  for (const each of stages) {
    const cost = costs.get(each.stage) ?? { stage: each.stage, written: 0, read: 0, ms: 0 };
    cost.written += each.written;
    cost.read += each.promptTokens;
    cost.ms += timeOf(each);
    costs.set(each.stage, cost);
  }
  return [...costs.values()].filter(({ written, read, ms }) => written + read + ms > 0);
}
