// The shapes that the products' workgroups may take. No one of them suits every GPU.
import { UNIT } from './shaders/formats.ts';

/** A thread sums this many rows of weights at once, as a vec4. They are called a team. */
export const TEAM_ROWS = 4;

/** A workgroup of `teams * run * splits` threads, for a pass of a few tokens. */
export interface MatvecTile {
  teams: number;
  /** Neighbouring threads that share a team's rows. A short run lets several share their inputs. */
  run: number;
  /** The runs that share a team's rows. */
  splits: number;
  /** How many neighbours add up their sums by subgroup shuffles. At 1 it needs no subgroups. */
  shuffle: number;
}

/** A workgroup's part of a long pass's product, and each thread's part of that. */
export interface MatmulTile {
  tokens: number;
  teams: number;
  threadTokens: number;
  threadTeams: number;
  /** It multiplies in float16, and adds up each unit's sum in float32. */
  isHalf: boolean;
}

export interface Tiles {
  matvec: MatvecTile;
  matmul: MatmulTile;
}

/** The tiles that a model runs with on a device. */
export interface Tuning {
  tiles: Tiles;
  /** A sentence on why the plain tiles stand in for faster ones, if they do. */
  failure?: string;
}

const MATVEC_SHAPES = [
  { teams: 4, run: 8, splits: 2 },
  { teams: 2, run: 32, splits: 1 },
  { teams: 4, run: 8, splits: 4 },
  { teams: 8, run: 16, splits: 1 },
  { teams: 2, run: 32, splits: 2 },
];

// With 64 tokens or more in each, a chunk of 512 reads the weights at most 8 times.
const MATMUL_SHAPES = [
  { tokens: 64, teams: 16, threadTokens: 8, threadTeams: 1 },
  { tokens: 128, teams: 16, threadTokens: 8, threadTeams: 2 },
  { tokens: 64, teams: 16, threadTokens: 4, threadTeams: 1 },
  { tokens: 128, teams: 32, threadTokens: 8, threadTeams: 2 },
];

export const MIN_TILE_ROWS = TEAM_ROWS * Math.min(...MATVEC_SHAPES.map(({ teams }) => teams));

/** These need only WebGPU's default features and limits. */
export const PLAIN_TILES: Tiles = {
  matvec: { ...MATVEC_SHAPES[0], shuffle: 1 },
  matmul: { ...MATMUL_SHAPES[0], isHalf: false },
};

export type Candidates = { [Kernel in keyof Tiles]: Tiles[Kernel][] };

/** All that a device can run, with the likeliest winners first. An exact model gets no float16. */
export function candidatesOn(device: GPUDevice, isExact: boolean): Candidates {
  const { features, limits, adapterInfo } = device;
  const subgroup = features.has('subgroups') ? (adapterInfo.subgroupMinSize ?? 1) : 1;
  const precisions = features.has('shader-f16') && !isExact ? [true, false] : [false];
  return {
    matvec: MATVEC_SHAPES.map((shape) => ({ ...shape, shuffle: Math.min(subgroup, shape.run) })),
    matmul: MATMUL_SHAPES.flatMap((shape) =>
      precisions.map((isHalf) => ({ ...shape, isHalf })),
    ).filter(
      ({ tokens, teams, isHalf }) =>
        (tokens + TEAM_ROWS * teams) * UNIT * (isHalf ? 2 : 4) <=
        limits.maxComputeWorkgroupStorageSize,
    ),
  };
}

/** Saved tiles may be another release's, or need a feature that the browser has since withdrawn. */
export function areOffered(tiles: Tiles, device: GPUDevice, isExact: boolean): boolean {
  const candidates = candidatesOn(device, isExact);
  return (['matvec', 'matmul'] as const).every((kernel) =>
    [PLAIN_TILES[kernel], ...candidates[kernel]].some(
      (tile) => JSON.stringify(tile) === JSON.stringify(tiles[kernel]),
    ),
  );
}

export function describeTile(tile: MatvecTile | MatmulTile): string {
  const rows = TEAM_ROWS * tile.teams;
  if ('run' in tile) {
    const sums = tile.shuffle > 1 ? ', with subgroups' : '';
    return `${rows} rows by ${tile.splits}×${tile.run} threads${sums}`;
  }
  const thread = `${TEAM_ROWS * tile.threadTeams}×${tile.threadTokens}`;
  return `${rows} rows by ${tile.tokens} tokens, ${thread} a thread${tile.isHalf ? ', in float16' : ''}`;
}
