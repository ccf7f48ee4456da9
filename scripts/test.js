// Runs the Vitest and Playwright suites, and closes with one count for both.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureBrowser } from './browser.js';

const scratch = mkdtempSync(join(tmpdir(), 'second-thought-reports-'));
const report = join(scratch, 'report.json');

const SUITES = [
  {
    command: `npx vitest run --reporter=default --reporter=json --outputFile.json="${report}"`,
    count: (result) => [result.numPassedTests, result.numFailedTests, result.numPendingTests],
  },
  {
    // A browser test often waits, so it takes three at once to keep two cores busy.
    command: 'npx playwright test --workers 3 --reporter=list,json',
    count: ({ stats }) => [stats.expected + stats.flaky, stats.unexpected, stats.skipped],
  },
];

ensureBrowser({ headlessShell: true });
const totals = { passed: 0, failed: 0, skipped: 0 };
for (const { command, count } of SUITES) {
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit', env });
  const [passed, failed, skipped] = existsSync(report)
    ? count(JSON.parse(readFileSync(report, 'utf8')))
    : [0, 0, 0];
  rmSync(report, { force: true });
  totals.passed += passed;
  // A suite that crashed may have counted no failure.
  totals.failed += Math.max(failed, status === 0 ? 0 : 1);
  totals.skipped += skipped;
}
rmSync(scratch, { recursive: true });

const skipped = totals.skipped > 0 ? `, ${totals.skipped} skipped` : '';
console.log(`${totals.passed} passed, ${totals.failed} failed${skipped}`);
process.exitCode = totals.failed > 0 ? 1 : 0;
