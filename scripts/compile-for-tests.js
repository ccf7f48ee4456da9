import { execFileSync } from 'node:child_process';

/** The command line and the sandboxes' threads run from lib/, which must not be out of date. */
export function setup() {
  execFileSync(process.execPath, ['scripts/ensure.js', 'kernels', 'compile'], { stdio: 'inherit' });
}
