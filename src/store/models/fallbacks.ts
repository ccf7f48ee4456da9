import { LISTINGS, type Listing, type Variant } from '../../engine/catalogue.ts';
import type { FaultCode } from '../../engine/fault.ts';
import { isMlcBuild, specKey, type ModelSpec } from '../../engine/spec.ts';
import { formatBytes } from '../bytes.ts';
import { engineOf, type Route, type Situation } from './fit.ts';
import { catalogueOffers, isRecommendable, type ListedOffer } from './offers.ts';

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
const REFUSALS: FaultCode[] = ['unknown-model', 'download-refused'];
const LASTING_FAULTS: FaultCode[] = [
  'unknown-model',
  'unsupported-model',
  'context-overflow',
  'server-lacks',
];
/** These faults show that the model was too large, by the given measure. */
const TOO_LARGE: Partial<Record<FaultCode, 'memoryBytes' | 'storedBytes'>> = {
  'engine-died': 'memoryBytes',
  'storage-full': 'storedBytes',
};

export function isRetryable(code: FaultCode): boolean {
  return !LASTING_FAULTS.includes(code);
}

/** If the hub refused a listed GGUF file, offers the same model quantised from its checkpoint. */
export function checkpointFor(
  { code, failed, partner }: Failure,
  situation: Situation,
): ListedOffer | null {
  const own = listingOf(failed);
  if (own?.variant.source !== 'gguf' || !REFUSALS.includes(code)) return null;
  const [offer] = catalogueOffers(
    situation,
    partner,
    (variant) =>
      own.model.variants.includes(variant) &&
      variant.source === 'checkpoint' &&
      variant.spec.device === failed.device,
  );
  return offer && !offer.obstacle?.isBlocking ? offer : null;
}

/** Suggests what to load after a failure: another model, another engine, or the CPU. */
export function fallbacksFor({ code, failed, partner }: Failure, known: Situation): Fallback[] {
  if (code === 'unloaded' || failed.device === 'server') return [];
  const situation =
    code === 'bad-logits' ? { ...known, nonsense: [...known.nonsense, failed] } : known;
  const own = listingOf(failed);
  const measure = TOO_LARGE[code];

  /** Finds the offers that fit and are no larger than the failed model. Stored ones come first. */
  function offersAmong(eligible: (variant: Variant) => boolean): ListedOffer[] {
    const limit = own && measure ? own.variant[measure] : Infinity;
    const isAllowed = (variant: Variant): boolean =>
      eligible(variant) && (!measure || variant[measure] <= limit);
    const offers = catalogueOffers(situation, partner, isAllowed).filter(
      (offer) =>
        isRecommendable(offer) && (offer.model.kind !== 'base' || offer.model === own?.model),
    );
    // If the failed model's size is unknown, the smallest model is the safest choice.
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
function listingOf({ id, device, precision }: Failure['failed']): Listing | undefined {
  return LISTINGS.find(
    ({ variant }) =>
      variant.spec.id === id &&
      variant.spec.device === device &&
      variant.precision === (precision ?? variant.precision),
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
