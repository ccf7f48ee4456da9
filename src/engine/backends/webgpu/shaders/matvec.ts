import { range } from '../../../runtime/decoder.ts';
import type { FormatName } from '../../../weights/formats.ts';
import { TEAM_ROWS, type MatvecTile } from '../tiles.ts';
import { UNIT } from './formats.ts';
import { forFormat, productWgsl, type ProductKind } from './product.ts';
import { unrolled } from './rows.ts';

/** The sums of this many tokens fit the workgroup memory at once. */
const TOKENS_PER_ROUND = 4;

/**
 * Multiplies `source` [tokens, inputs] by up to three matrices [rows, inputs] that share a buffer.
 * Each weight is loaded by one thread, once for all `tokens`, and the codes of a run are summed
 * before they are scaled. Each token has its own chain of sums, the same for any `tokens`.
 */
export function matvecShader(kind: ProductKind, tile: MatvecTile, tokens: number): string {
  const { teams, run, splits, shuffle } = tile;
  const { hasNorm } = kind;
  const round = Math.min(tokens, TOKENS_PER_ROUND);
  const butterfly = unrolled(
    Math.log2(shuffle),
    (bit) => `all += subgroupShuffleXor(all, ${2 ** bit}u);`,
  );
  return /* wgsl */ `
${shuffle > 1 ? 'enable subgroups;' : ''}
${productWgsl(kind, teams)}
const RUN = ${run}u;
const LANES = ${run * splits}u;
// The sums that are left of a team's, once the neighbours have added up theirs.
const PARTS = LANES / ${shuffle};

var<storage, read> source: array<vec4f>;
var<workgroup> partSums: array<vec4f, ${round} * TEAMS * PARTS>;
var<workgroup> partSquares: array<f32, ${round} * TEAMS * PARTS>;

${runReader('inputsAt', 'source')}
${runReader('gainsAt', 'vectors')}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
  return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn addQuad(sum: f32, a: vec4f, b: vec4f) -> f32 {
  return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum))));
}

fn dotRuns(a: mat4x4f, b: mat4x4f) -> f32 {
  return addQuad(addQuad(addQuad(addQuad(0, a[0], b[0]), a[1], b[1]), a[2], b[2]), a[3], b[3]);
}

fn addRuns(sums: vec4f, a: Run, b: Run, c: Run, d: Run, x: mat4x4f) -> vec4f {
  let quad = (x[0] + x[1]) + (x[2] + x[3]);
  let total = vec4f((quad.x + quad.y) + (quad.z + quad.w));
  let dots = vec4f(dotRuns(a.codes, x), dotRuns(b.codes, x), dotRuns(c.codes, x), dotRuns(d.codes, x));
  let shifted = fma(vec4f(a.offset, b.offset, c.offset, d.offset), total, sums);
  return fma(vec4f(a.scale, b.scale, c.scale, d.scale), dots, shifted);
}

// These use a butterfly, since some drivers get subgroupAdd wrong after threads have diverged.
fn withNeighbours(own: vec4f) -> vec4f { var all = own; ${butterfly} return all; }
fn squareWithNeighbours(own: f32) -> f32 { var all = own; ${hasNorm ? butterfly : ''} return all; }

@compute @workgroup_size(TEAMS * LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * ${tokens};
  let last = rowsInPass() - 1;
  let member = thread / RUN % TEAMS;
  let lane = thread / (RUN * TEAMS) * RUN + thread % RUN;
  let team = teamAt(group.y, member);
  ${unrolled(
    tokens,
    (token) => `
  let start${token} = min(first + ${token}, last) * (params.stride / 4);
  var sums${token} = vec4f();
  var square${token} = 0f;`,
  )}
  ${forFormat(kind, (format) => accumulation(format, tokens, hasNorm))}

  ${unrolled(
    tokens / round,
    (turn) => /* wgsl */ `
  ${turn > 0 ? 'workgroupBarrier();' : ''}
  ${unrolled(
    round,
    (slot) => `{
    let sums = withNeighbours(sums${turn * round + slot});
    let square = squareWithNeighbours(square${turn * round + slot});
    if (lane % ${shuffle} == 0) {
      let at = (lane / ${shuffle} * ${round} + ${slot}) * TEAMS + member;
      partSums[at] = sums;
      ${hasNorm ? 'partSquares[at] = square;' : ''}
    }
  }`,
  )}
  workgroupBarrier();
  if (lane < ${round} && first + ${turn * round} + lane <= last) {
    var sums = vec4f();
    var square = 0f;
    for (var part = 0u; part < PARTS; part++) {
      let at = (part * ${round} + lane) * TEAMS + member;
      sums += partSums[at];
      ${hasNorm ? 'square += partSquares[at];' : ''}
    }
    // The norm's divisor is one number for the whole row, so it can wait until here.
    ${hasNorm ? 'sums *= inverseSqrt(square / f32(params.inputs) + params.epsilon);' : ''}
    finish(team, first + ${turn * round} + lane, sums);
  }`,
  )}
}`;
}

function runReader(name: string, buffer: string): string {
  const quads = range(0, 4).map((quad) => `${buffer}[at + ${quad}]`);
  return `fn ${name}(at: u32) -> mat4x4f { return mat4x4f(${quads}); }`;
}

/** All four rows are loaded before any is decoded, so that their waits for memory overlap. */
function accumulation(format: FormatName, tokens: number, hasNorm: boolean): string {
  const addSide = (side: number | string): string => /* wgsl */ `{
    let quad = quadOf${format}(index, ${side});
    ${hasNorm ? 'let gains = gainsAt(params.gain / 4 + quad);' : ''}
    ${unrolled(TEAM_ROWS, (row) => `let run${row} = runOf${format}(unit${row}, index, ${side});`)}
    ${unrolled(
      tokens,
      (token) => `{
      let x = inputsAt(start${token} + quad);
      ${hasNorm ? `square${token} += dotRuns(x, x);` : ''}
      sums${token} = addRuns(sums${token}, run0, run1, run2, run3, ${hasNorm ? 'times(x, gains)' : 'x'});
    }`,
    )}
  }`;
  // With many tokens, writing both sides out would double the time that the shader takes to compile.
  const sides =
    tokens > 2 ? `for (var side = 0u; side < 2; side++) ${addSide('side')}` : unrolled(2, addSide);
  return /* wgsl */ `
  for (var index = lane; index < params.stride / ${UNIT}; index += LANES) {
    ${unrolled(TEAM_ROWS, (row) => `let unit${row} = load${format}(team.starts[${row}], index);`)}
    ${sides}
  }`;
}
