import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { loadCertificate, namesIn, selfSignedCertificate } from './certificate.ts';
import { startupLines } from '../serve.ts';
import { named, useServers, WEIGHTS } from './testing/served.ts';

const NAMES = ['localhost', '127.0.0.1', '::1', 'teacher.local', '192.0.2.7'];
const DAY = 86_400_000;
const world = useServers();
const own = (names = NAMES, now?) => selfSignedCertificate(world.cacheRoot, names, now);
const keptPath = () => join(world.cacheRoot, 'certificate/server.pem');

it('is kept, in private, until a name is missing or its end is near', async () => {
  const first = await own();
  expect([first.isNew, namesIn(first), first.leaf.ca]).toEqual([true, NAMES, false]);
  if (process.platform !== 'win32') expect(statSync(keptPath()).mode & 0o777).toBe(0o600);
  // The one key kept is the server's, so nothing more can be signed.
  expect(readFileSync(keptPath(), 'utf8').match(/BEGIN.*KEY/g)).toHaveLength(1);
  expect(await own(NAMES.slice(1))).toMatchObject({ isNew: false, cert: first.cert });

  expect(namesIn(await own(['192.0.2.8']))).toEqual(['192.0.2.8', ...NAMES]);
  expect((await own(NAMES, Date.now() + 370 * DAY)).isNew).toBe(false);
  expect((await own(NAMES, Date.now() + 390 * DAY)).isNew).toBe(true);
  // The clock has been put back.
  expect((await own()).isNew).toBe(true);
  writeFileSync(keptPath(), 'damaged');
  expect((await own()).isNew).toBe(true);
});

it('serves HTTPS to whoever trusts the download, and plain HTTP on the same port', async () => {
  await own();
  const certificate = await loadCertificate(keptPath(), keptPath());
  const { port, url } = await world.serve({ certificate });
  const plain = url.replace('https:', 'http:');
  const silent = connect(port, '127.0.0.1').on('error', () => {});
  const ca = await (await fetch(`${plain}hub/second-thought.crt`)).text();
  expect(ca).not.toContain('KEY');
  expect((await (await fetch(`${plain}hub/mirror.json`)).json()).https).toEqual({
    offersCertificate: true,
  });
  expect(new X509Certificate(ca).fingerprint256).toBe(certificate.root.fingerprint256);
  expect(await (await fetch(plain)).text()).toBe('<p>app</p>');

  const secure = (options) => once(get(url + WEIGHTS, { agent: false, ...options }), 'response');
  await expect(secure({})).rejects.toThrow(/self.signed/);
  await expect(secure({ ca, servername: 'other.local' })).rejects.toThrow(/altnames/);
  for (const host of ['127.0.0.1', 'teacher.local']) {
    const [response] = await secure({ ca, headers: { host } });
    expect((await buffer(response)).equals(world.weights())).toBe(true);
  }
  silent.resetAndDestroy();
});

it('refuses a given pair that is missing, no certificate or not a pair', async () => {
  const { cert } = await own();
  await own(['another.local']);
  const folder = world.folderOf({ old: Buffer.from(cert), text: Buffer.from('hello') });
  for (const [name, cause] of [
    ['nothing', 'ENOENT'],
    ['text', 'no certificate'],
    ['old', 'mismatch'],
  ]) {
    await expect(loadCertificate(join(folder, name), keptPath())).rejects.toThrow(cause);
  }
});

it('says which address is for whom, and what to trust', async () => {
  const certificate = await own();
  const room = { host: '192.0.2.7', port: 80, certificate, anyModel: false, models: [] };
  const say = (changes) => startupLines({ ...room, ...changes }).join('\n');
  expect(say({})).toContain('open:\n  https://192.0.2.7:80/');
  expect(say({})).toContain(`install:\n  http://192.0.2.7:80/hub/second-thought.crt`);
  expect(say({})).toContain(`for it:\n  ${certificate.root.fingerprint256}`);
  expect(say({})).toContain('No model is offered yet');
  expect(say({ models: [named('a/b', 'v2')] })).toContain('offered:\n  a/b@v2');
  expect(say({ certificate: await own(NAMES, Date.now() - 500 * DAY) })).toContain('valid only');
  expect(say({ host: '127.0.0.1', certificate: null, anyModel: true })).toBe('');
});
