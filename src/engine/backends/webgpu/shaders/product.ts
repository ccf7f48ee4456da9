// What the two kernels for products share: which rows a team has, and what becomes of its sums.
import type { FormatName } from '../../../weights/formats.ts';
import { BATCH_WGSL } from '../batch-metadata.ts';
import { TEAM_ROWS } from '../tiles.ts';
import { formatsWgsl } from './formats.ts';
import { GLU_WGSL, unrolled, VECTORS_WGSL } from './rows.ts';

/** With its other buffers, a tiled product of this many matrices binds all eight that are allowed. */
export const MAX_SIBLINGS = 3;

/** All that is compiled in. Sizes are parameters, so that layers and models share shaders. */
export interface ProductKind {
  /** The distinct formats of its matrices. */
  formats: FormatName[];
  /** The input is first normalised. */
  hasNorm: boolean;
  /** It stores each matrix's product, adds one to a residual, or joins a gate's and an up's. */
  ending: 'store' | 'add' | 'glu';
  outputs: number;
}

/** A team is four rows of one matrix, or two rows of the gate and the same two of the up matrix. */
export function columnsPerTeam({ ending }: ProductKind): number {
  return ending === 'glu' ? TEAM_ROWS / 2 : TEAM_ROWS;
}

/** A statement that runs `body` for the format of the workgroup's matrix. */
export function forFormat({ formats }: ProductKind, body: (format: FormatName) => string): string {
  if (formats.length === 1) return `{ ${body(formats[0])} }`;
  const cases = formats.map((format, at) => `${at ? `case ${at}` : 'default'} { ${body(format)} }`);
  return `switch (team.format) { ${cases.join('\n')} }`;
}

/** A workgroup has `teams` of them. Tokens vary fastest, so workgroups that share weights run together. */
export function productWgsl(kind: ProductKind, teams: number): string {
  const { formats, ending, outputs } = kind;
  const isGlu = ending === 'glu';
  const columns = columnsPerTeam(kind);
  return /* wgsl */ `
${BATCH_WGSL}
${VECTORS_WGSL}
${formatsWgsl(formats)}
${isGlu ? GLU_WGSL : ''}
const TEAMS = ${teams}u;

// A vec4u has a value for each matrix. The fields offset and rowLength count vectors of weights.
struct Params {
  format: vec4u, offset: vec4u, rowLength: vec4u, rows: vec4u, bias: vec4u, outputStride: vec4u,
  firstRow: u32, inputs: u32, stride: u32, isDraws: u32, gain: u32, epsilon: f32, scale: f32, isGelu: u32,
}
var<uniform> params: Params;
${unrolled(outputs, (at) => `var<storage, read_write> output${at}: array<f32>;`)}
${ending === 'add' ? 'var<storage, read> residual: array<f32>;' : ''}

// The field starts has the vector at which each row begins. Rows past the matrix repeat its last.
struct Team { matrix: u32, format: u32, firstRow: u32, starts: vec4u }

fn teamAt(tile: u32, member: u32) -> Team {
  let tiles = (params.rows + ${teams * columns - 1}) / ${teams * columns};
  let matrix = ${outputs > 1 ? 'u32(tile >= tiles.x) + u32(tile >= tiles.x + tiles.y)' : '0u'};
  let first = ((tile - vec3u(0, tiles.x, tiles.x + tiles.y)[matrix]) * TEAMS + member) * ${columns};
  let rows = min(first + vec4u(0, 1, 2, 3) % ${columns}, vec4u(params.rows[matrix] - 1));
  let offsets = ${isGlu ? 'params.offset.xxyy' : 'vec4u(params.offset[matrix])'};
  return Team(matrix, params.format[matrix], first, offsets + rows * params.rowLength[matrix]);
}

fn rowsInPass() -> u32 {
  return select(batch.tokens, batch.draws, params.isDraws != 0);
}

fn finish(team: Team, token: u32, sums: vec4f) {
  for (var row = 0u; row < ${columns} && team.firstRow + row < params.rows[team.matrix]; row++) {
    let column = params.firstRow + team.firstRow + row;
    let value = sums[row] + elementOr(0, params.bias[team.matrix], column);
    let at = token * params.outputStride[team.matrix] + column;
    ${ENDINGS[ending](outputs)}
  }
}`;
}

const ENDINGS: Record<ProductKind['ending'], (outputs: number) => string> = {
  store: (outputs) =>
    unrolled(outputs, (index) => `if (team.matrix == ${index}) { output${index}[at] = value; }`),
  add: () => 'output0[at] = fma(params.scale, value, residual[at]);',
  glu: () =>
    'output0[at] = glu(value, sums[row + 2] + elementOr(0, params.bias.y, column), params.isGelu);',
};
