import * as v from 'valibot';
import { option, positive, unimplemented, type Config } from './config.ts';

export interface RotarySettings {
  frequencies: number[];
  scale: number;
  /** Past this, the model changes to other frequencies, which would spoil all that is cached. */
  maxContext: number;
}

const Parameters = v.nullish(v.record(v.string(), v.unknown()), {});

/** Reads the rotary options, wherever a version of Transformers put them. */
export function readRotary(
  config: Config,
  headSize: number,
  { mayBePartial = false } = {},
): RotarySettings {
  const rope: Config = {
    ...config,
    ...option(config, 'rope_parameters', Parameters),
    ...option(config, 'rope_scaling', Parameters),
  };
  const number = (name: string): number => option(rope, name, positive);
  const share = option(rope, 'partial_rotary_factor', v.nullish(positive, 1));
  const pairs = Math.round(headSize * share) / 2;
  // Transformers turns whole heads in most families, whatever this option says.
  if (share > 1 || (share < 1 && !mayBePartial) || pairs % 4 !== 0) {
    throw unimplemented('partial_rotary_factor', share);
  }
  const theta = option(rope, 'rope_theta', v.nullish(positive, 10_000));
  // Rounded as PyTorch rounds them, since the error grows with the position.
  const plain = Array.from(
    { length: pairs },
    (_, pair) => 1 / Math.fround(theta ** (pair / pairs)),
  );
  const scaled = (map: (frequency: number, pair: number) => number): RotarySettings => ({
    frequencies: plain.map(map),
    scale: 1,
    maxContext: Infinity,
  });

  const type = rope.rope_type ?? rope.type ?? 'default';
  if (type === 'default') return scaled((frequency) => frequency);
  if (type === 'linear') return scaled((frequency) => frequency / number('factor'));
  if (type !== 'llama3' && type !== 'longrope' && type !== 'su') {
    throw unimplemented('rope_scaling', type);
  }
  const original = number('original_max_position_embeddings');
  if (type === 'llama3') {
    // Llama 3 scales down the low frequencies, leaves the high ones, and blends those between.
    const [low, high] = [number('low_freq_factor'), number('high_freq_factor')];
    return scaled((frequency) => {
      const turns = (original * frequency) / (2 * Math.PI);
      const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)));
      return kept * frequency + ((1 - kept) * frequency) / number('factor');
    });
  }
  const divisors = option(rope, 'short_factor', v.pipe(v.array(positive), v.length(pairs)));
  const stretch = rope.factor ? number('factor') : number('max_position_embeddings') / original;
  const scale = rope.attention_factor
    ? number('attention_factor')
    : Math.sqrt(1 + Math.log(Math.max(1, stretch)) / Math.log(original));
  return {
    ...scaled((frequency, pair) => frequency / divisors[pair]),
    scale,
    maxContext: original,
  };
}
