import * as v from 'valibot';
import { isHubId, isRevision, type ModelName } from '../spec.ts';
import { Fault } from '../fault.ts';

export const ADAPTER_CONFIG = 'adapter_config.json';
export const ADAPTER_WEIGHTS = 'adapter_model.safetensors';

export interface NamedBase {
  /** As it is written: often a path on the training machine. */
  text: string | null;
  onHub: ModelName | null;
}

export interface AdapterConfig {
  base: NamedBase;
  isDora: boolean;
  /** What the product of a module's two matrices is multiplied by. */
  scaleOf(module: string, rank: number): number;
}

// Patterns are matched by backtracking. Real ones are a module's name with a wildcard or two.
const MAX_PATTERN_OPERATORS = 4;
const MAX_PATTERN_LENGTH = 300;

const Pattern = v.pipe(v.string(), v.maxLength(MAX_PATTERN_LENGTH), v.check(isSimplePattern));

const Config = v.object({
  peft_type: v.literal('LORA'),
  task_type: v.nullish(v.literal('CAUSAL_LM')),
  base_model_name_or_path: v.nullish(v.string()),
  revision: v.nullish(v.pipe(v.string(), v.check(isRevision))),
  lora_alpha: v.optional(v.number(), 8),
  alpha_pattern: v.nullish(v.record(Pattern, v.number()), {}),
  use_rslora: v.nullish(v.boolean()),
  use_dora: v.nullish(v.boolean()),
  // The other ways to start also change the base's weights, and the adapter does not say how.
  init_lora_weights: v.nullish(
    v.union([v.boolean(), v.picklist(['gaussian', 'eva', 'orthogonal'])]),
  ),
});

/**
 * These concern training alone, or are told by the tensors themselves: which modules, at what
 * rank. PEFT ignores `fan_in_fan_out` for the plain linear layers that our architectures have.
 */
const WITHOUT_EFFECT = new Set(
  `auto_mapping bias ensure_weight_tying eva_config exclude_modules fan_in_fan_out inference_mode
  layers_pattern layers_to_transform lora_dropout megatron_core merge_weights modules_to_save
  peft_version qalora_group_size r rank_pattern runtime_config target_modules velora_config`.split(
    /\s+/,
  ),
);

const HUB_CACHE_PATH = /models--([\w.-]{1,96}?)--([\w.-]{1,96})[\\/]snapshots[\\/]([0-9a-f]{40})/;

/** Reads an adapter_config.json. Any option that is set and that we do not know is refused by name. */
export function readAdapterConfig(raw: Record<string, unknown>): AdapterConfig {
  const parsed = v.safeParse(Config, raw);
  if (!parsed.success) {
    const [{ path, input }] = parsed.issues;
    throw refuse(String(path![0].key), input);
  }
  for (const [option, value] of Object.entries(raw)) {
    const isSet = value && (typeof value !== 'object' || Object.keys(value).length > 0);
    const isKnown = Object.hasOwn(Config.entries, option) || WITHOUT_EFFECT.has(option);
    if (isSet && !isKnown) throw refuse(option, value);
  }
  const config = parsed.output;
  const alphas = Object.entries(config.alpha_pattern).map(([pattern, alpha]) => ({
    pattern: matcherOf(pattern),
    alpha,
  }));
  return {
    base: baseOf(config.base_model_name_or_path, config.revision),
    isDora: config.use_dora ?? false,
    scaleOf(module, rank) {
      const alpha = alphas.find(({ pattern }) => pattern.test(module))?.alpha ?? config.lora_alpha;
      return alpha / (config.use_rslora ? Math.sqrt(rank) : rank);
    },
  };
}

function baseOf(text?: string | null, revision?: string | null): NamedBase {
  if (!text) return { text: null, onHub: null };
  const [, owner, model, commit] = HUB_CACHE_PATH.exec(text) ?? [];
  const name = commit
    ? { id: `${owner}/${model}`, revision: commit }
    : { id: text, revision: revision ?? 'main' };
  return { text, onHub: isHubId(name.id) ? name : null };
}

function matcherOf(pattern: string): RegExp {
  return new RegExp(`^(?:.*\\.)?(?:${pattern})$`);
}

function isSimplePattern(pattern: string): boolean {
  const operators = pattern.match(/[*+?{(]/g) ?? [];
  if (operators.length > MAX_PATTERN_OPERATORS || /\)[*+{]/.test(pattern)) return false;
  try {
    return Boolean(matcherOf(pattern));
  } catch {
    return false;
  }
}

function refuse(option: string, value: unknown): Fault {
  const shown = value === undefined ? 'missing' : JSON.stringify(value).slice(0, 80);
  return unusableAdapter(`${option.slice(0, 80)} is ${shown} in its ${ADAPTER_CONFIG}`);
}

export function unusableAdapter(cause: string): Fault {
  return new Fault(
    'unsupported-model',
    `This adapter cannot be used: ${cause}. Check that it belongs on this base, or merge it with PEFT's merge_and_unload() and load the result.`,
  );
}
