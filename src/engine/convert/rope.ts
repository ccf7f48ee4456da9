import type { Architecture } from './architecture.ts';

/** The cosine or sine of every rotary angle: [position, headSize / 2]. */
export function ropeTable(shape: Architecture, wave: (angle: number) => number): Float32Array {
  const half = shape.headSize / 2;
  const table = new Float32Array(shape.contextLength * half);
  for (let pair = 0; pair < half; pair++) {
    // Rounded as PyTorch rounds it, since the error grows with the position.
    const frequency = Math.fround(scaled(1 / Math.fround(shape.ropeTheta ** (pair / half)), shape));
    for (let position = 0; position < shape.contextLength; position++) {
      table[position * half + pair] = wave(Math.fround(position * frequency));
    }
  }
  return table;
}

function scaled(frequency: number, { ropeScaling: scaling }: Architecture): number {
  if (scaling.type === 'default') return frequency;
  if (scaling.type === 'linear') return frequency / scaling.factor;
  // Llama 3 slows the long waves, leaves the short ones, and blends those between.
  const turns = (scaling.originalContext * frequency) / (2 * Math.PI);
  const kept = Math.min(1, Math.max(0, (turns - scaling.low) / (scaling.high - scaling.low)));
  return kept * frequency + ((1 - kept) * frequency) / scaling.factor;
}
