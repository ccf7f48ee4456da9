import * as v from 'valibot';
import { badInput } from '../engine/fault.ts';
import type { Embedder, LanguageModel, Message, Sampling, Token } from '../engine/model.ts';
import type { Subject } from './checks/check.ts';
import type { CustomCheck } from './checks/custom.ts';
import type { CriticPrompt } from './critic-prompt.ts';
import type { Calibration } from './gate/calibration.ts';
import { HouseRulesSchema } from './house-rules.ts';
import type { ReplyEvent } from './reply-stream.ts';
import type { Correction, MemorySearch, Source, SourceSearch } from './retrieval/lookup.ts';
import type { Shelf } from './retrieval/shelf.ts';
import type { SessionInput } from './session.ts';
import {
  BUDGET_KINDS,
  FEEDBACKS,
  THINK_MODES,
  type HouseRules,
  type ReflectionSettings,
  type ThinkMode,
} from './settings.ts';
import type { CustomStrategy } from './strategy.ts';
import type { BlindTurn, Finding } from './trace.ts';

export interface AssistantOptions {
  /** The model that answers. */
  model: LanguageModel;
  /** The model that reviews. Without one, `model` reviews itself. */
  critic?: LanguageModel;
  /** A glossary, forbidden terms and a guideline that every reply must keep. */
  rules?: Partial<HouseRules>;
  /** Texts to answer from and to cite, or a search of your own. */
  sources?: readonly Source[] | SourceSearch;
  /** Reference works in which `auto` looks up what it doubts. `openShelf` makes one. */
  shelf?: Shelf;
  /** Corrections that the model reads when their question comes back, or a search of your own. */
  memory?: readonly Correction[] | MemorySearch;
  /** Ranks sources and memories by meaning. By default a small one is downloaded; null goes by words. */
  embedder?: Embedder | null;
  /** Checks of your own, which run beside the built-in ones. */
  checks?: readonly CustomCheck[];
  /** The gate's calibration for `model`, in place of the shipped one. */
  calibration?: Calibration | null;
  /** Your own wording of the critic's prompts. */
  criticPrompt?: CriticPrompt;
  /** @internal Runs the built-in checks. The page runs them off its own thread. */
  runChecks?: (subject: Subject) => Promise<Finding[]>;
}

export interface ReplyOptions extends Partial<Omit<ReflectionSettings, 'signal'>> {
  /** The name of a built-in strategy, or one of your own. The default is `auto`. */
  strategy?: string | CustomStrategy;
  /** The model's own thinking. The default, `auto`, is a remedy of the strategy `auto`. */
  think?: ThinkMode;
  /** The most tokens that thinking may take. */
  thinkTokens?: number;
  /** By default the draft is greedy, and thinking is sampled as the model's makers advise. */
  sampling?: Partial<Sampling>;
  seed?: number;
  /** The answer ends before the first of these. */
  stop?: readonly string[];
  signal?: AbortSignal;
  /** Receives each event as it happens, for a caller that does not iterate over the reply. */
  onEvent?: (event: ReplyEvent) => void;
  /** @internal */
  app?: AppOptions;
}

/** @internal What chat, experiments and replay need beyond the public options. */
export interface AppOptions extends Pick<
  SessionInput,
  'thresholdFor' | 'openSession' | 'background'
> {
  /** Settings as a trace or an experiment's arm has them. They include the gate's control signals. */
  settings?: Partial<ReflectionSettings>;
  traceId?: string;
  promptId?: string;
  blind?: BlindTurn;
  /** Tokens that the draft and the thinking start with. */
  lead?: Token[];
  thought?: Token[];
  /** Picks the turns that fit the context window beside the memories and passages that were found. */
  fit?: (found: Pick<SessionInput, 'memory' | 'sources'>) => Promise<Message[]>;
  /** Given in an experiment, where every version of an answer also keeps to the token limit. */
  evaluation?: Required<Pick<SessionInput, 'execute' | 'oracle' | 'trySql'>>;
}

type Entries = Record<string, v.GenericSchema>;

const text = v.string('must be a string');
const listOf = <T extends v.GenericSchema>(item: T): v.GenericSchema =>
  v.array(item, 'must be an array');
const func = v.function('must be a function');
const choice = (choices: readonly string[]): v.GenericSchema =>
  v.picklist(choices, `must be one of ${choices.join(', ')}`);

function numberIn(min: number, max = Infinity): v.GenericSchema {
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  return v.custom(
    (n) => typeof n === 'number' && n >= min && n <= max,
    `must be a number ${range}`,
  );
}

function integerFrom(min: number): v.GenericSchema {
  const message = `must be a whole number of at least ${min}`;
  return v.custom((n) => Number.isSafeInteger(n) && (n as number) >= min, message);
}

function having(method: string, message: string): v.GenericSchema {
  return v.custom((value) => typeof Object(value)[method] === 'function', message);
}

/** A misspelt option must not be ignored. */
function optionsOf(optional: Entries, required: Entries = {}): v.GenericSchema {
  const entries = { ...required };
  for (const [name, entry] of Object.entries(optional)) entries[name] = v.optional(entry);
  const names = Object.keys(entries).filter((name) => name !== 'app' && name !== 'runChecks');
  return v.strictObject(entries, (issue) =>
    issue.expected === 'never'
      ? `is not an option. Choose among ${names.join(', ')}`
      : whatIsWrong(issue),
  );
}

function whatIsWrong({ expected }: v.BaseIssue<unknown>): string {
  return expected === 'Object' ? 'must be an object' : 'is missing';
}

const recordOf = (entries: Entries): v.GenericSchema => v.object(entries, whatIsWrong);

const orSearch = (list: v.GenericSchema): v.GenericSchema =>
  v.lazy((value) => (typeof value === 'function' ? func : list));

const model = having('generate', 'must be a model. Await loadModel() for one');

export const AssistantSchema = optionsOf(
  {
    critic: model,
    rules: v.unknown(),
    sources: orSearch(listOf(recordOf({ name: text, text }))),
    shelf: having('search', 'must come from openShelf'),
    memory: orSearch(listOf(recordOf({ question: text, text }))),
    embedder: v.nullable(having('embed', 'must have an embed method, or be null')),
    checks: listOf(func),
    calibration: v.nullable(recordOf({})),
    criticPrompt: recordOf({}),
    runChecks: func,
  },
  { model },
);

export const MessagesSchema = v.pipe(
  listOf(recordOf({ role: choice(['system', 'user', 'assistant']), content: text })),
  v.check(
    (messages) => !Array.isArray(messages) || messages.at(-1)?.role === 'user',
    'must end with a message whose role is "user"',
  ),
);

export const ReplySchema = optionsOf({
  strategy: v.lazy((value) =>
    typeof value === 'string'
      ? text
      : recordOf({ id: text, reflect: func, draft: v.optional(func) }),
  ),
  maxTokens: integerFrom(1),
  rounds: integerFrom(0),
  threshold: v.nullable(v.number('must be a number')),
  budget: numberIn(0),
  budgetOf: choice(BUDGET_KINDS),
  samples: integerFrom(1),
  leastThinking: integerFrom(0),
  mostThinking: integerFrom(0),
  feedback: choice(FEEDBACKS),
  think: choice(THINK_MODES),
  thinkTokens: integerFrom(1),
  sampling: optionsOf({
    temperature: numberIn(0),
    topK: integerFrom(0),
    topP: numberIn(0, 1),
    minP: numberIn(0, 1),
    repetitionPenalty: numberIn(0),
  }),
  seed: integerFrom(0),
  stop: listOf(v.pipe(text, v.nonEmpty('must not be empty'))),
  signal: v.instance(AbortSignal, 'must be an AbortSignal'),
  onEvent: func,
  app: v.unknown(),
});

export const CheckSchema = optionsOf(
  { system: text, rules: v.unknown(), checks: listOf(func) },
  { prompt: text, answer: text },
);

/** Throws a `bad-input` fault that names the wrong part of an argument. */
export function validate(schema: v.GenericSchema, name: string, value: unknown): void {
  const { issues } = v.safeParse(schema, value, { abortEarly: true });
  if (!issues) return;
  const path = v.getDotPath(issues[0]);
  throw badInput(`${name}${path ? `.${path}` : ''} ${issues[0].message}.`);
}

/** The rules with their missing parts filled in. */
export function parseRules(rules: unknown = {}): HouseRules {
  const { success, output, issues } = v.safeParse(HouseRulesSchema, rules);
  if (success) return output;
  const path = v.getDotPath(issues[0]);
  throw badInput(`rules${path ? `.${path}` : ''} cannot be used. ${issues[0].message}.`);
}
