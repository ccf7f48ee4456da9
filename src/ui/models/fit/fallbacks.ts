import { CATALOGUE } from '../../../models/catalogue.ts';
import { isMlcBuild, specKey, type ModelSpec } from '../../../engine/spec.ts';
import type { Variant } from '../../../models/variants.ts';
import type { FaultCode } from '../../../engine/fault.ts';
import { formatBytes } from '../../format.ts';
import { catalogueOffers, type ListedOffer } from './offers.ts';
import { engineOf, type Route, type Situation } from './situation.ts';

interface Fallback {
  label: string;
  spec: ModelSpec;
}

export interface Failure {
  code: FaultCode;
  failed: Route & Pick<ModelSpec, 'precision'>;
  /** The model in the other role. */
  partner: ModelSpec | null;
}

const GPU_FAULTS: FaultCode[] = ['bad-logits', 'engine-died', 'unsupported-model', 'unexpected'];
const LASTING_FAULTS: FaultCode[] = ['unknown-model', 'unsupported-model', 'context-overflow'];
/** What a fault shows to be too large. */
const TOO_LARGE: Partial<Record<FaultCode, 'memoryBytes' | 'installingBytes'>> = {
  'engine-died': 'memoryBytes',
  'storage-full': 'installingBytes',
};

export function mayPassOnRetry(code: FaultCode): boolean {
  return !LASTING_FAULTS.includes(code);
}

/** What to load in place of a model that failed: another model, the other engine, and the CPU. */
export function fallbacksFor({ code, failed, partner }: Failure, known: Situation): Fallback[] {
  if (code === 'unloaded') return [];
  const situation =
    code === 'bad-logits' ? { ...known, nonsense: [...known.nonsense, failed] } : known;
  const own = listingOf(failed);
  const measure = TOO_LARGE[code];

  /** The offers that fit, and are no larger than what ran out. Stored ones need no download. */
  function offersAmong(eligible: (variant: Variant) => boolean): ListedOffer[] {
    const limit = own && measure ? own.variant[measure] : Infinity;
    const isAllowed = (variant: Variant): boolean =>
      eligible(variant) && (!measure || variant[measure] <= limit);
    const offers = catalogueOffers(situation, partner, isAllowed).filter(
      ({ obstacle, model }) => !obstacle && (model.kind !== 'base' || model === own?.model),
    );
    // Of a model of unknown size, only the smallest is likely to be smaller.
    if (measure && !own) offers.sort((a, b) => a.model.parameters - b.model.parameters);
    return offers.sort((a, b) => Number(isReady(b)) - Number(isReady(a)));
  }

  const others = offersAmong(({ spec }) => spec.id !== failed.id).filter(
    ({ model }) => model !== own?.model,
  );
  const smaller = others.find(
    ({ model }) => model.parameters < (own?.model.parameters ?? Infinity),
  );
  const next = smaller ?? (measure ? undefined : others[0]);
  const otherModel = next && fallbackOf(next, failed);
  if (failed.device !== 'webgpu' || !GPU_FAULTS.includes(code)) return distinct([otherModel]);

  function otherRoute(eligible: (spec: ModelSpec) => boolean): Fallback | undefined {
    const offers = offersAmong(({ spec }) => eligible(spec));
    const offer = offers.find(({ model }) => model === own?.model) ?? offers[0];
    return offer && fallbackOf(offer, failed);
  }
  const otherEngine = otherRoute(
    (spec) => spec.device === 'webgpu' && engineOf(spec) !== engineOf(failed),
  );
  const { id, revision } = failed;
  const onCpu: Fallback | undefined =
    own || isMlcBuild(id)
      ? otherRoute((spec) => spec.device === 'wasm')
      : { label: 'Use the CPU', spec: { id, revision, device: 'wasm', precision: null } };
  return distinct(measure ? [otherModel, otherEngine, onCpu] : [otherEngine, onCpu, otherModel]);
}

/** A loaded model reports its precision, but a spec may leave that open. */
function listingOf(failed: Failure['failed']): Pick<ListedOffer, 'model' | 'variant'> | undefined {
  return CATALOGUE.flatMap((model) => model.variants.map((variant) => ({ model, variant }))).find(
    ({ variant: { spec } }) =>
      spec.id === failed.id &&
      spec.device === failed.device &&
      spec.precision === (failed.precision ?? spec.precision),
  );
}

function isReady({ copy }: ListedOffer): boolean {
  return copy?.state === 'ready';
}

function fallbackOf(offer: ListedOffer, failed: Route): Fallback {
  const { name, spec, variant } = offer;
  const engine = engineOf(spec) === engineOf(failed) ? '' : ` with ${engineOf(spec)}`;
  const route = spec.device === 'wasm' && failed.device === 'webgpu' ? ' on the CPU' : engine;
  const cost = isReady(offer) ? 'no download' : formatBytes(variant.downloadBytes);
  return { label: `Use ${name}${route} (${cost})`, spec };
}

function distinct(fallbacks: (Fallback | undefined)[]): Fallback[] {
  const given = fallbacks.filter((fallback) => fallback !== undefined);
  return [...new Map(given.map((fallback) => [specKey(fallback.spec), fallback])).values()];
}
