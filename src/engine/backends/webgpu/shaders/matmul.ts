// The product for a long pass: one kernel stages the inputs, and another multiplies them in tiles.
import { range } from '../../../runtime/decoder.ts';
import { TEAM_ROWS, type MatmulTile } from '../tiles.ts';
import { UNIT } from './formats.ts';
import { forFormat, productWgsl, type ProductKind } from './product.ts';
import { addProductsWgsl, THREADS, unrolled, VECTORS_WGSL } from './rows.ts';

// A token's largest input is scaled to this for float16. A unit's sum then overflows only where its
// weights average over 16, and an input a million times smaller is still a normal number.
const HALF_PEAK = 128;

function precisionWgsl(isHalf: boolean): string {
  return isHalf ? 'enable f16; alias Real = f16;' : 'alias Real = f32;';
}

/** A workgroup for each token. `staged` times the token's factor is its input, after any norm. */
export function stageShader(isHalf: boolean): string {
  return /* wgsl */ `
${precisionWgsl(isHalf)}
${VECTORS_WGSL}
struct Params { inputs: u32, stride: u32, gain: u32, epsilon: f32 }
var<uniform> params: Params;
var<storage, read> source: array<vec4f>;
var<storage, read_write> staged: array<vec4<Real>>;
var<storage, read_write> factors: array<f32>;
// The sum of a thread's squares, and its largest value.
var<workgroup> parts: array<vec2f, ${THREADS}>;

fn gained(x: vec4f, quad: u32) -> vec4f {
  if (params.gain == 0) { return x; }
  return x * vectors[params.gain / 4 + quad];
}

@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let quads = params.stride / 4;
  let start = group.y * quads;
  var square = 0f;
  var peaks = vec4f();
  for (var quad = thread; quad < quads; quad += ${THREADS}) {
    let x = source[start + quad];
    square += dot(x, x);
    peaks = max(peaks, abs(gained(x, quad)));
  }
  parts[thread] = vec2f(square, max(max(peaks.x, peaks.y), max(peaks.z, peaks.w)));
  workgroupBarrier();

  var all = vec2f(0, 1e-20);
  for (var other = 0u; other < ${THREADS}; other++) {
    all = vec2f(all.x + parts[other].x, max(all.y, parts[other].y));
  }
  let scale = ${isHalf ? `all.y / ${HALF_PEAK}` : '1f'};
  for (var quad = thread; quad < quads; quad += ${THREADS}) {
    staged[start + quad] = vec4<Real>(gained(source[start + quad], quad) / scale);
  }
  if (thread > 0) { return; }
  let norm = inverseSqrt(all.x / f32(params.inputs) + params.epsilon);
  factors[group.y] = scale * select(norm, 1, params.gain == 0);
}`;
}

/**
 * Multiplies `staged` [tokens, inputs] by up to three matrices [rows, inputs]. A unit of each row
 * is decoded into workgroup memory once for the whole tile, and each thread keeps a block of the
 * output in its registers.
 */
export function matmulShader(kind: ProductKind, tile: MatmulTile): string {
  const { tokens, teams, threadTokens, threadTeams, isHalf } = tile;
  const threads = (teams / threadTeams) * (tokens / threadTokens);
  const blocks = threadTokens * threadTeams;
  // Each thread decodes the same runs of every unit.
  const runs = Math.ceil((2 * TEAM_ROWS * teams) / threads);
  const running = isHalf ? 'part' : 'sums';
  return /* wgsl */ `
${precisionWgsl(isHalf)}
${productWgsl(kind, teams)}
${addProductsWgsl('Real')}
const THREADS = ${threads}u;
const ROWS = ${TEAM_ROWS} * TEAMS;
const ACROSS = TEAMS / ${threadTeams};
const QUADS = ${UNIT / 4}u;

var<storage, read> staged: array<vec4<Real>>;
var<storage, read> factors: array<f32>;
// These are [quad, row of the team, team] and [token, quad], so that no two reads meet in a bank.
var<workgroup> weightTile: array<vec4<Real>, QUADS * ROWS>;
var<workgroup> inputTile: array<vec4<Real>, ${tokens} * QUADS>;

fn decodeRun(team: Team, start: u32, index: u32, task: u32) {
  if (task >= 2 * ROWS) { return; }
  let side = task / ROWS;
  var run: Run;
  ${forFormat(kind, (format) => `run = runOf${format}(load${format}(start, index), index, side);`)}
  ${unrolled(4, (quad) => `weightTile[(4 * side + ${quad}) * ROWS + task % ROWS] = vec4<Real>(weightsOf(run, ${quad}));`)}
}

fn weightsAt(at: u32) -> mat4x4<Real> {
  return transpose(mat4x4<Real>(${range(0, TEAM_ROWS).map((row) => `weightTile[at + ${row} * TEAMS]`)}));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * ${tokens};
  let last = rowsInPass() - 1;
  let across = thread % ACROSS;
  let down = thread / ACROSS * ${threadTokens};
  let team = teamAt(group.y, thread % TEAMS);
  ${unrolled(runs, (run) => `let start${run} = team.starts[(thread + ${run} * THREADS) % ROWS / TEAMS];`)}
  ${unrolled(blocks, (block) => `var sums${block} = vec4f();`)}

  for (var index = 0u; index < params.stride / ${UNIT}; index++) {
    ${unrolled(runs, (run) => `decodeRun(team, start${run}, index, thread + ${run} * THREADS);`)}
    var column = thread % 4;
    ${forFormat(kind, (format) => `column += quadOf${format}(index, thread / 4 % 2);`)}
    ${unrolled((tokens * UNIT) / 4 / threads, (turn) => {
      const task = `(thread + ${turn} * THREADS)`;
      return `inputTile[${task}] = staged[min(first + ${task} / QUADS, last) * (params.stride / 4) + column];`;
    })}
    workgroupBarrier();

    if (first + down <= last) {
      ${isHalf ? unrolled(blocks, (block) => `var part${block} = vec4h();`) : ''}
      for (var quad = 0u; quad < QUADS; quad++) {
        ${unrolled(threadTeams, (own) => `let w${own} = weightsAt(quad * ROWS + across + ${own} * ACROSS);`)}
        ${unrolled(
          threadTokens,
          (token) => `{
          let x = inputTile[(down + ${token}) * QUADS + quad];
          ${unrolled(threadTeams, (own) => {
            const sum = running + (token * threadTeams + own);
            return `${sum} = addProducts(${sum}, w${own}, x);`;
          })}
        }`,
        )}
      }
      ${isHalf ? unrolled(blocks, (block) => `sums${block} += vec4f(part${block});`) : ''}
    }
    workgroupBarrier();
  }

  var results = array(${range(0, blocks).map((block) => `sums${block}`)});
  for (var block = 0u; block < ${blocks}; block++) {
    let token = first + down + block / ${threadTeams};
    if (token > last) { break; }
    finish(teamAt(group.y, across + block % ${threadTeams} * ACROSS), token, results[block] * factors[token]);
  }
}`;
}
