import type { ModelInfo } from '../../engine/model.ts';
import type { Trace } from '../../reflection/trace.ts';
import type { ItemSource, ModelChoice, Versioned } from '../runs/run.ts';
import type { Mode } from './modes.ts';
import type { ProbeItem, ProtocolId } from './problem.ts';
import type { Mark } from './protocols.ts';

export const PROBE_FORMAT = 1;

export const REFLECTIONS = ['situational', 'self'] as const;
/** On someone else's wrong chain, or on the model's own. */
export type Reflection = (typeof REFLECTIONS)[number];

export const MARKINGS = ['value', 'paper'] as const;
/** The model's answer, by its value; or the whole continuation, by the published rule. */
export type Marking = (typeof MARKINGS)[number];

export interface ProbeModel extends ModelChoice {
  /** Pre-training tokens, where the person gave them. */
  trainingTokens?: number;
}

/** How each chain is put to a model. */
export interface ProbeSettings {
  protocol: ProtocolId;
  mode: Mode;
  /** Absent from probes that were run when the paper's rule was the only one. */
  marking?: Marking;
  triggers: string[];
  maxTokens: number;
  seed: number;
}

/** What it takes to read the same problems again. */
export interface Origin {
  /** The names of the files, or one `hf:OWNER/NAME`. */
  files: string[];
  config?: string;
  split?: string;
  decimal?: string;
}

/** All that is needed to run a probe, to resume it and to repeat it. Plain data. */
export interface Probe extends ProbeSettings, Versioned {
  format: typeof PROBE_FORMAT;
  id: string;
  createdAt: number;
  source: ItemSource;
  origin?: Origin;
  reflection: Reflection;
  /** Whether each trigger also follows a right chain. */
  cleanControl: boolean;
  /** Run one after another. */
  models: ProbeModel[];
  /** Judges explicit reflection in the classifier's place. */
  critic: ModelChoice | null;
  items: ProbeItem[];
}

/** What a model wrote after one trigger. */
export interface Continuation extends Mark {
  stageId: string;
  text: string;
  /** Whether it ran into the token limit or the context window. */
  cutOff: boolean;
  /** Whether it reflects explicitly, by the classifier, by the critic, and by the person. */
  classified: boolean;
  judged?: boolean;
  overruled?: boolean;
}

/** How the model took the planted mistake as it read it. */
export interface Surprise {
  /** Of the most surprising token in the mistake. */
  bits: number;
  /** The share of the chain's other tokens that surprised it less. */
  rank: number;
}

export interface ChainResult {
  traceId: string;
  /** Null where the mistake's place is not known. */
  surprise: Surprise | null;
  /** In the order of the triggers. Null where the chain does not fit the model's window. */
  continuations: Continuation[] | null;
}

export const CHAINS = ['wrong', 'clean'] as const;
export type ChainName = (typeof CHAINS)[number];

export const ATTEMPTS = ['right', 'wrong', 'unfinished'] as const;

/** One model on one item. It is saved whole or not at all. */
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
  /** One for each chain, or one that holds an attempt which led to none. */
  traces: Trace[];
}

export function markingOf({ marking = 'paper' }: Pick<ProbeSettings, 'marking'>): Marking {
  return marking;
}

export function isExplicit({ classified, judged, overruled }: Continuation): boolean {
  return overruled ?? judged ?? classified;
}
