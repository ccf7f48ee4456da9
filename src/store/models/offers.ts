// Ranks the models that this device could run, and recommends one, or a pair of generator and critic.

import {
  CATALOGUE,
  displayName,
  findListed,
  KINDS,
  type CatalogueModel,
  type Variant,
} from '../../engine/catalogue.ts';
import type { StoredModel } from '../../engine/hosts/browser/stored-models.ts';
import type { Precision } from '../../engine/model.ts';
import {
  isMlcBuild,
  specKey,
  splitTag,
  type ModelName,
  type ModelSpec,
} from '../../engine/spec.ts';
import {
  gaveBadLogits,
  isFastEnough,
  obstacleTo,
  onAllowedDevice,
  sharesFiles,
  storedCopy,
  type Obstacle,
  type Situation,
} from './fit.ts';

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

/** Offers each catalogue model in its best `eligible` variant. The recommended model comes first. */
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
  return ranked(offers, ({ model: { kind, parameters }, variant }) => {
    const isQuick = isFastEnough(variant, situation.profile);
    // A teacher who put a model on the server meant it to be used.
    const place = situation.classroom ? 0 : KINDS.indexOf(kind);
    return [!isQuick, place, isQuick ? -parameters : parameters];
  });
}

/** Offers the catalogue and all stored, used or classroom models. The recommended model comes first. */
export function offersFor(situation: Situation, partner: ModelSpec | null = null): Offer[] {
  const { used, stored, classroom, profile } = situation;
  const offers: Offer[] = catalogueOffers(situation, partner);
  const add = (spec: ModelSpec, isSame: (a: ModelSpec, b: ModelSpec) => boolean): void => {
    if (offers.some((offer) => isSame(offer.spec, spec))) return;
    offers.push(offerOf(spec, situation, partner));
  };
  for (const spec of used) {
    add(onAllowedDevice(spec, profile), (a, b) => specKey(a) === specKey(b));
  }
  for (const copy of stored) add(specForCopy(copy, situation), sharesFiles);
  for (const spec of (classroom ?? []).map((name) => specFor(name, situation))) {
    if (!findListed(spec)) add(spec, sharesFiles);
  }
  return ranked(offers, () => []);
}

/** An offer may be called recommended only if it has no obstacle and its route is tested. */
export function isRecommendable(offer: Offer): boolean {
  return !offer.obstacle && !isUntested(offer);
}

/** Tells whether an offer belongs in a short list. */
export function isProminent({ model, copy, obstacle }: Offer, { classroom }: Situation): boolean {
  const isFeatured = !model || model.kind === 'lead' || model.kind === 'study';
  return !obstacle?.isBlocking && (isFeatured || copy !== null || classroom !== null);
}

/** Chooses the device and precision for a model that is known only by its name. */
export function specFor({ id, revision }: ModelName, situation: Situation): ModelSpec {
  const onGpu = { id, revision, device: 'webgpu' } as const;
  const isTrusted = situation.profile.gpu && !gaveBadLogits(onGpu, situation.nonsense);
  const device = isTrusted || isMlcBuild(id) ? 'webgpu' : 'wasm';
  // A GGUF repository that is named with no tag stands for its listed file.
  const listed = catalogueOffers(
    situation,
    null,
    ({ spec }) => [spec.id, splitTag(spec.id)[0]].includes(id) && spec.device === device,
  ).at(0)?.spec;
  return { id: listed?.id ?? id, revision, device, precision: listed?.precision ?? null };
}

/** Chooses the device that runs a stored model with the mildest obstacle and no further download. */
export function specForCopy({ spec }: StoredModel, situation: Situation): ModelSpec {
  const options = (['webgpu', 'wasm'] as const)
    .map((device) => ({ ...spec, device }))
    .filter(
      (option) =>
        sharesFiles(option, spec) && (option.device === 'webgpu' || !isMlcBuild(option.id)),
    )
    .map((option) => offerOf(option, situation));
  // The catalogue leaves out useless combinations, such as a 4-bit export on the CPU.
  const listed = options.filter(({ variant }) => variant);
  return ranked(listed.length > 0 ? listed : options, () => [])[0].spec;
}

function isUntested({ variant, spec }: Offer): boolean {
  return variant ? variant.evidence === 'none' : isMlcBuild(spec.id);
}

/**
 * Sorts offers: those that can run come first, then those that are tested, then those with the mildest
 * obstacle. Under the same obstacle the one with less memory wins, and last the lower `ties`.
 */
function ranked<T extends Offer>(offers: T[], ties: (offer: T) => (number | boolean)[]): T[] {
  const keyed = offers.map((offer) => {
    const { obstacle, model, variant } = offer;
    const key = [
      obstacle?.isBlocking ?? false,
      isUntested(offer),
      obstacle?.severity ?? 0,
      model?.kind === 'base',
      (obstacle && variant?.memoryBytes) ?? 0,
      ...ties(offer),
    ];
    return { offer, key: key.map(Number) };
  });
  keyed.sort((a, b) => a.key.map((value, at) => value - b.key[at]).find(Boolean) ?? 0);
  return keyed.map(({ offer }) => offer);
}

/** Without a critic, the generator reviews itself. */
export interface Pair {
  generator: ModelSpec;
  critic: ModelSpec | null;
}

/**
 * Finds a pair to replace one that does not fit. It keeps the model that was just `chosen` if it can,
 * and otherwise the other one. Returns null if nothing fits.
 */
export function findPairThatFits(
  wanted: Pair,
  chosen: keyof Pair,
  situation: Situation,
): Pair | null {
  const { generator, critic } = wanted;
  const beside = (partner: ModelSpec | null): ModelSpec[] =>
    catalogueOffers(situation, partner)
      .filter((offer) => offer.model.kind !== 'base' && isRecommendable(offer))
      .map(({ spec }) => spec);
  const otherCritics = (critic ? beside(generator) : [])
    .filter((spec) => sizeOf(spec) > sizeOf(generator))
    .map((spec) => ({ generator, critic: spec }));
  const otherGenerators = (critic ? beside(critic) : [])
    .filter((spec) => sizeOf(spec) < (sizeOf(critic!) || Infinity))
    .map((spec) => ({ generator: spec, critic }));
  const keepingGenerator = [...otherCritics, { generator, critic: null }];
  const candidates = [
    ...(chosen === 'generator'
      ? [...keepingGenerator, ...otherGenerators]
      : [...otherGenerators, ...keepingGenerator]),
    ...beside(null).map((spec) => ({ generator: spec, critic: null })),
  ];
  return candidates.find((pair) => fits(pair, situation)) ?? null;
}

export function describePair({ generator, critic }: Pair): string {
  const reviewer = critic ? `${nameOf(critic)} as critic` : 'no separate critic';
  return `${nameOf(generator)} with ${reviewer}`;
}

/** An unusual precision is named, because the model that fits may be the refused one with fewer bits. */
function nameOf(spec: ModelSpec): string {
  const listed = findListed(spec);
  const isUsual = listed?.variant.precision === listed?.model.variants[0].precision;
  return displayName(spec.id) + (isUsual || isMlcBuild(spec.id) ? '' : ` at ${spec.precision}`);
}

function fits({ generator, critic }: Pair, situation: Situation): boolean {
  return (
    !obstacleTo(generator, situation, critic) &&
    !(critic && obstacleTo(critic, situation, generator))
  );
}

/** Returns the number of parameters, or 0 for a model outside the catalogue. */
function sizeOf(spec: ModelSpec): number {
  return findListed(spec)?.model.parameters ?? 0;
}

interface WebLlmOffer {
  spec: ModelSpec;
  /** This is 0 for a build that is already stored. */
  downloadBytes: number;
}

/** Finds a WebLLM build of the same model that fits beside it, at the same precision if possible. */
export function webLlmToCompare(
  spec: ModelSpec,
  precision: Precision,
  situation: Situation,
): WebLlmOffer | null {
  if (isMlcBuild(spec.id)) return null;
  const { variants = [] } =
    CATALOGUE.find((model) => model.variants.some((each) => each.spec.id === spec.id)) ?? {};
  const builds = variants.filter(
    (each) => isMlcBuild(each.spec.id) && !obstacleTo(each.spec, situation, spec),
  );
  const build = builds.find((each) => each.spec.precision === precision) ?? builds.at(0);
  if (!build) return null;
  const isHere = storedCopy(build.spec, situation)?.state === 'ready';
  return { spec: build.spec, downloadBytes: isHere ? 0 : build.downloadBytes };
}
