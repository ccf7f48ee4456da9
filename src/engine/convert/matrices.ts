export const QUANT_BLOCK = 32;

const TILE = 32;

/** Tiled, because a plain double loop misses the cache on every write. */
export function transpose(values: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let top = 0; top < rows; top += TILE) {
    const bottom = Math.min(rows, top + TILE);
    for (let column = 0; column < columns; column++) {
      for (let row = top; row < bottom; row++) {
        result[column * rows + row] = values[row * columns + column];
      }
    }
  }
  return result;
}

/** Eight bits a weight around 128, with one scale for each block of a row: MatMulNBits' layout. */
export function quantise(
  values: Float32Array,
  rows: number,
  columns: number,
): { levels: Uint8Array; scales: Float32Array } {
  const blocksPerRow = Math.ceil(columns / QUANT_BLOCK);
  const levels = new Uint8Array(rows * blocksPerRow * QUANT_BLOCK).fill(128);
  const scales = new Float32Array(rows * blocksPerRow);
  for (let block = 0; block < scales.length; block++) {
    const column = (block % blocksPerRow) * QUANT_BLOCK;
    const start = Math.floor(block / blocksPerRow) * columns + column;
    const length = Math.min(QUANT_BLOCK, columns - column);
    let largest = 0;
    for (let i = 0; i < length; i++) largest = Math.max(largest, Math.abs(values[start + i]));
    scales[block] = largest / 127;
    const inverse = largest > 0 ? 127 / largest : 0;
    for (let i = 0; i < length; i++) {
      levels[block * QUANT_BLOCK + i] = values[start + i] * inverse + 128.5;
    }
  }
  return { levels, scales };
}
