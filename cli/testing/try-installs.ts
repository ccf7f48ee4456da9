// Installs the package as a user would, from its tarball and from the last commit, and uses each.
import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { startMockHub } from '../../src/engine/testing/mock-hub.ts';

const CHECKOUT = new URL('../..', import.meta.url);
// `npm run` hands on this checkout's settings, and a user has none of them.
const NOT_A_USERS = /^npm_config_local_prefix$|onnxruntime_node_install/i;

const scratch = mkdtempSync(join(tmpdir(), 'second-thought-install-'));
const hub = await startMockHub();

function start(command: string, cwd: string): ChildProcess {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_A_USERS.test(name))),
    HF_ENDPOINT: hub.url,
    SECOND_THOUGHT_CACHE: join(cwd, 'cache'),
  };
  return spawn(command, { cwd, env, shell: true, stdio: ['ignore', 'pipe', 'inherit'] });
}

async function run(command: string, cwd: string): Promise<string> {
  console.error(`> ${command}`);
  const child = start(command, cwd);
  const [output, [status]] = await Promise.all([text(child.stdout!), once(child, 'exit')]);
  assert.equal(status, 0, `"${command}" failed.\n${output}`);
  return output;
}

async function tryServe(folder: string): Promise<void> {
  // Not through a shell, which would not pass on the signal to stop.
  const program = join(folder, 'node_modules/second-thought/bin/second-thought.js');
  const server = spawn(process.execPath, [program, 'serve', '--port', '0', '--https'], {
    env: { ...process.env, HF_ENDPOINT: hub.url, SECOND_THOUGHT_CACHE: join(folder, 'cache') },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [greeting] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    const address = /running at https(\S+)/.exec(String(greeting))?.[1];
    assert.ok(address, 'The server did not start.');
    const page = await (await fetch(`http${address}`)).text();
    const script = /src="\.\/(assets\/[^"]+)"/.exec(page)?.[1];
    for (const path of [script, 'sw.js', 'hub/tiny/llama/resolve/main/config.json']) {
      assert.equal((await fetch(`http${address}${path}`)).status, 200, path);
    }
  } finally {
    server.kill();
  }
}

async function tryInstall(name: string, source: string): Promise<void> {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(`npm install "${source}"`, folder);
  const ask = 'npx --no second-thought ask Hello --model tiny/llama --max-tokens 4 --json';
  assert.ok(JSON.parse(await run(ask, folder)).stages[0].tokens.length > 0);
  await tryServe(folder);
  console.log(`From ${name}: ask and serve work.`);
}

try {
  await run(`npm pack --silent --pack-destination "${scratch}"`, fileURLToPath(CHECKOUT));
  await tryInstall('tarball', join(scratch, readdirSync(scratch)[0]));
  await tryInstall('git', `git+${CHECKOUT.href.replace(/\/$/, '')}`);
} finally {
  await hub.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
