import {
  CATALOGUE,
  displayName,
  findListed,
  type CatalogueModel,
} from '../../../models/catalogue.ts';
import type { DeviceProfile } from '../../../models/device.ts';
import type { StoredModel } from '../../../models/library-types.ts';
import { isMlcBuild, specKey, type ModelSpec, type ModelName } from '../../../engine/spec.ts';
import type { Variant } from '../../../models/variants.ts';
import { obstacleTo, type Obstacle } from './obstacles.ts';
import {
  computedNonsense,
  onAllowedDevice,
  shareFiles,
  storedCopy,
  type Situation,
} from './situation.ts';

/** A model as this device would run it. `model` and `variant` are null outside the catalogue. */
export interface Offer {
  name: string;
  spec: ModelSpec;
  model: CatalogueModel | null;
  variant: Variant | null;
  copy: StoredModel | null;
  obstacle: Obstacle | null;
}

export interface ListedOffer extends Offer {
  model: CatalogueModel;
  variant: Variant;
}

export function offerOf(
  spec: ModelSpec,
  situation: Situation,
  partner: ModelSpec | null = null,
): Offer {
  return {
    name: displayName(spec.id),
    spec,
    model: null,
    variant: null,
    ...findListed(spec),
    copy: storedCopy(spec, situation),
    obstacle: obstacleTo(spec, situation, partner),
  };
}

/** Each catalogue model in its best variant among the `eligible`. The recommended one is first. */
export function catalogueOffers(
  situation: Situation,
  partner: ModelSpec | null = null,
  eligible: (variant: Variant) => boolean = () => true,
): ListedOffer[] {
  const offers = CATALOGUE.flatMap((model) => {
    const variants = model.variants.filter(eligible).map((variant) => ({
      ...offerOf(variant.spec, situation, partner),
      name: model.name,
      model,
      variant,
    }));
    return ranked(variants, ({ copy }) => [copy?.state !== 'ready', !copy]).slice(0, 1);
  });
  return ranked(offers, ({ model: { kind, parameters }, spec }) => {
    const isComfortable = parameters <= comfortableSize(spec, situation.profile);
    // A teacher who put a model on the server meant it to be used.
    const isPreferred = kind === 'usual' || situation.room !== null;
    return [!isComfortable, !isPreferred, isComfortable ? -parameters : parameters];
  });
}

/** The catalogue, and whatever else is stored, was used or is in the room. The recommended one is first. */
export function offersFor(situation: Situation, partner: ModelSpec | null = null): Offer[] {
  const { used, stored, room, profile } = situation;
  const offers: Offer[] = catalogueOffers(situation, partner);
  const add = (spec: ModelSpec, isSame: (a: ModelSpec, b: ModelSpec) => boolean): void => {
    if (offers.some((offer) => isSame(offer.spec, spec))) return;
    offers.push(offerOf(spec, situation, partner));
  };
  for (const spec of used) {
    add(onAllowedDevice(spec, profile), (a, b) => specKey(a) === specKey(b));
  }
  for (const copy of stored) add(specForCopy(copy, situation), shareFiles);
  for (const spec of (room ?? []).map((name) => specFor(name, situation))) {
    if (!findListed(spec)) add(spec, shareFiles);
  }
  return ranked(offers, () => []);
}

/** Whether a short list shows it. */
export function isProminent({ model, copy, obstacle }: Offer, { room }: Situation): boolean {
  return !obstacle?.firm && (!model || model.kind === 'usual' || copy !== null || room !== null);
}

/** How this device would run a model that is known by its name alone. */
export function specFor({ id, revision }: ModelName, situation: Situation): ModelSpec {
  const onGpu = { id, revision, device: 'webgpu' } as const;
  const isTrusted = situation.profile.gpu && !computedNonsense(onGpu, situation.nonsense);
  const device = isTrusted || isMlcBuild(id) ? 'webgpu' : 'wasm';
  const [listed] = catalogueOffers(
    situation,
    null,
    ({ spec }) => spec.id === id && spec.device === device,
  );
  return { id, revision, device, precision: listed?.spec.precision ?? null };
}

/** The way to run a stored model that meets the mildest obstacle, and needs no other files. */
export function specForCopy({ spec }: StoredModel, situation: Situation): ModelSpec {
  const ways = (['webgpu', 'wasm'] as const)
    .map((device) => ({ ...spec, device }))
    .filter((way) => shareFiles(way, spec) && (way.device === 'webgpu' || !isMlcBuild(way.id)))
    .map((way) => offerOf(way, situation));
  // The catalogue leaves out the ways that are of no use, such as a 4-bit export on the CPU.
  const listed = ways.filter(({ variant }) => variant);
  return ranked(listed.length > 0 ? listed : ways, () => [])[0].spec;
}

/** Past this many parameters a model may well fit, but is slow or leaves little room. */
function comfortableSize({ device }: ModelSpec, profile: DeviceProfile): number {
  const { gpu, threads, memoryGb, mobile } = profile;
  const roomy = !mobile && (memoryGb ?? 8) >= 8;
  if (device !== 'webgpu' || !gpu) return roomy && threads >= 4 ? 0.4e9 : 0.2e9;
  return roomy && gpu.maxBufferBytes >= 2 ** 31 - 4 ? 1.8e9 : 0.6e9;
}

/** The mildest obstacle first, and under one obstacle the least memory. Then the least of `ties`. */
function ranked<T extends Offer>(offers: T[], ties: (offer: T) => (number | boolean)[]): T[] {
  const keyed = offers.map((offer) => {
    const { obstacle, model, variant } = offer;
    const memory = (obstacle && variant?.memoryBytes) ?? 0;
    const key = [obstacle?.severity ?? 0, model?.kind === 'base', memory, ...ties(offer)];
    return { offer, key: key.map(Number) };
  });
  keyed.sort((a, b) => a.key.map((value, at) => value - b.key[at]).find(Boolean) ?? 0);
  return keyed.map(({ offer }) => offer);
}
