import type { ModelInfo } from '../../engine/model.ts';
import type { Trace } from '../../reflection/trace.ts';
import type { ItemSource, ModelChoice, Versioned } from '../runs/run.ts';
import type { ProbeItem, ProtocolId } from './problem.ts';

export const PROBE_FORMAT = 1;

export const REFLECTIONS = ['situational', 'self'] as const;
/** A situational probe plants someone else's wrong chain, and a self probe the model's own. */
export type Reflection = (typeof REFLECTIONS)[number];

export const MARKINGS = ['value', 'paper'] as const;
/** `value` scores the model's answer by its value; `paper` applies the published rule. */
export type Marking = (typeof MARKINGS)[number];

export const MODES = ['raw', 'trimmed', 'chat'] as const;
/**
 * `raw` is plain completion, as in the paper. `trimmed` also stops where the model loops or starts
 * another problem. `chat` puts the chain at the start of the assistant's turn.
 */
export type Mode = (typeof MODES)[number];

export interface ProbeModel extends ModelChoice {
  /** The number of pre-training tokens, if the user gave it. */
  trainingTokens?: number;
}

/** The settings that decide how a chain is prompted and scored. */
export interface ProbeSettings {
  protocol: ProtocolId;
  mode: Mode;
  /** A saved probe that names no rule used the paper's. */
  marking?: Marking;
  triggers: string[];
  maxTokens: number;
  seed: number;
}

/** Where a probe's problems were read from, so that its command can read them again. */
export interface Origin {
  /** The names of the files, or one `hf:OWNER/NAME`. */
  files: string[];
  config?: string;
  split?: string;
  decimal?: string;
}

/** A probe's plan: all that is needed to run, resume and repeat it. */
export interface Probe extends ProbeSettings, Versioned {
  format: typeof PROBE_FORMAT;
  id: string;
  createdAt: number;
  source: ItemSource;
  origin?: Origin;
  reflection: Reflection;
  /** Whether each trigger also follows a right chain. */
  cleanControl: boolean;
  /** The models run one after another. */
  models: ProbeModel[];
  /** The model that labels explicit reflection instead of the classifier. */
  critic: ModelChoice | null;
  items: ProbeItem[];
}

export const VERDICTS = [
  'right',
  /** The model gave the wrong chain's answer. */
  'planted',
  'other',
  'no-answer',
  /** Python raised an exception on the model's input. */
  'threw',
  'timed-out',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Grade {
  verdict: Verdict;
  /** The part of the text that was taken as the answer. */
  extracted: string;
  /** The reason for the verdict, if `extracted` does not show it. */
  note?: string;
}

/** What a model wrote after one trigger. */
export interface Continuation extends Grade {
  stageId: string;
  text: string;
  /** Whether it ran into the token limit or the context window. */
  cutOff: boolean;
  /** The labels for explicit reflection from the classifier, the critic and the user. */
  classified: boolean;
  judged?: boolean;
  overruled?: boolean;
}

/** The model's surprisal at the planted mistake as it read the chain. */
export interface Surprise {
  /** The surprisal of the mistake's least likely token. */
  bits: number;
  /** The share of the chain's other tokens that had a lower surprisal. */
  rank: number;
}

export interface ChainResult {
  traceId: string;
  /** This is null if the place of the mistake is unknown. */
  surprise: Surprise | null;
  /** One continuation for each trigger, or null if the chain does not fit the context window. */
  continuations: Continuation[] | null;
}

export const CHAINS = ['wrong', 'clean'] as const;
export type ChainName = (typeof CHAINS)[number];

export const ATTEMPTS = ['right', 'wrong', 'unfinished'] as const;

/** The result of one model on one item. It is saved whole or not at all. */
export interface ProbeResult extends Record<ChainName, ChainResult | null> {
  /** An index into the probe's models. */
  model: number;
  itemId: string;
  /** The weights that really ran. */
  generator: ModelInfo;
  critic: ModelInfo | null;
  /** In self-reflection, how the model's own attempt went. A right one serves as the clean chain. */
  attempt: (typeof ATTEMPTS)[number] | null;
}

export interface FinishedProbeItem {
  result: ProbeResult;
  /** One trace for each chain, or the trace of an attempt that gave no chain. */
  traces: Trace[];
}

export function markingOf({ marking = 'paper' }: Pick<ProbeSettings, 'marking'>): Marking {
  return marking;
}

export function isExplicit({ classified, judged, overruled }: Continuation): boolean {
  return overruled ?? judged ?? classified;
}
