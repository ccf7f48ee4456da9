import { displayName, findListed } from '../../../engine/catalogue.ts';
import { isMlcBuild, type ModelSpec } from '../../../engine/spec.ts';
import { obstacleTo } from './obstacles.ts';
import { catalogueOffers, isRecommendable } from './offers.ts';
import type { Situation } from './situation.ts';

/** Without a critic, the generator reviews itself. */
export interface Pair {
  generator: ModelSpec;
  critic: ModelSpec | null;
}

/**
 * A pair that fits, in place of one that does not. It keeps the model that was just `chosen` if it
 * can, and else the other. Null where nothing fits.
 */
export function pairThatFits(wanted: Pair, chosen: keyof Pair, situation: Situation): Pair | null {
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

/** What fits may be the very model that was refused, with fewer bits. */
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

/** 0 outside the catalogue. */
function sizeOf(spec: ModelSpec): number {
  return findListed(spec)?.model.parameters ?? 0;
}
