import { X509Certificate } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { badInput, messageOf } from '../../src/engine/fault.ts';
import { partialPathFor } from '../../src/engine/hosts/node/disk-folder.ts';

export interface Certificate {
  /** In PEM: the server's certificate with its chain, and its key. */
  cert: string;
  key: string;
  /** The server's own certificate, which is the first of the chain. */
  leaf: X509Certificate;
  /** What a device must trust, where the chain ends in a certificate that signs itself. */
  root: X509Certificate | null;
}

const DAY_MS = 86_400_000;
// Every browser accepts a certificate that is valid for this long.
const VALID_DAYS = 397;
const RENEW_DAYS = 14;
const MAX_EARLIER_NAMES = 50;
const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export async function loadCertificate(certPath: string, keyPath: string): Promise<Certificate> {
  try {
    return certificateOf(await readFile(certPath, 'utf8'), await readFile(keyPath, 'utf8'));
  } catch (error) {
    throw badInput(
      `${certPath} and ${keyPath} cannot be used (${messageOf(error)}). Give a certificate and its key in PEM, with no passphrase.`,
      error,
    );
  }
}

/**
 * Reuses the certificate in the cache, unless it lacks one of the names or will soon expire. A new
 * one keeps the earlier names, so that a laptop which moves between two networks needs no third.
 */
export async function selfSignedCertificate(
  cacheRoot: string,
  names: string[],
  now = Date.now(),
): Promise<Certificate & { isNew: boolean }> {
  const folder = join(cacheRoot, 'certificate');
  const path = join(folder, 'server.pem');
  const stored = await loadCertificate(path, path).catch(() => null);
  if (stored && isCurrent(stored, now, now + RENEW_DAYS * DAY_MS)) {
    if (names.every((name) => covers(stored, name))) return { ...stored, isNew: false };
  }
  const earlier = stored ? namesIn(stored).slice(0, MAX_EARLIER_NAMES) : [];
  const pem = await generate([...new Set([...names, ...earlier])], now);
  await mkdir(cacheRoot, { recursive: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const partial = await partialPathFor(path);
  await writeFile(partial, pem, { mode: 0o600 });
  await rename(partial, path);
  return { ...certificateOf(pem, pem), isNew: true };
}

export function covers({ leaf }: Certificate, name: string): boolean {
  return (isIP(name) ? leaf.checkIP(name) : leaf.checkHost(name)) !== undefined;
}

export function isCurrent({ leaf }: Certificate, from = Date.now(), until = from): boolean {
  return Date.parse(leaf.validFrom) <= from && until < Date.parse(leaf.validTo);
}

/** IPv6 addresses are written as a URL has them. */
export function namesIn({ leaf }: Certificate): string[] {
  return [...(leaf.subjectAltName ?? '').matchAll(/(?:DNS|IP Address):([\w.:*-]+)/g)].map(
    ([, name]) => (isIP(name) === 6 ? new URL(`http://[${name}]`).hostname.slice(1, -1) : name),
  );
}

function certificateOf(certText: string, key: string): Certificate {
  // The certificate's file may also hold the key, which must never be offered with it.
  const chain = (certText.match(PEM_CERTIFICATE) ?? []).map((pem) => new X509Certificate(pem));
  if (chain.length === 0) throw new Error('the first holds no certificate');
  const cert = chain.join('');
  createSecureContext({ cert, key });
  const last = chain.at(-1)!;
  return { cert, key, leaf: chain[0], root: last.verify(last.publicKey) ? last : null };
}

/**
 * Phones and Chromebooks trust only authorities. So one is made, signs the server's certificate,
 * and has its key thrown away: to trust it is to trust these names and no others.
 */
async function generate(names: string[], now: number): Promise<string> {
  const selfsigned = await import('selfsigned');
  const common = {
    keyType: 'ec',
    algorithm: 'sha256',
    // A device's clock may be behind.
    notBeforeDate: new Date(now - DAY_MS),
    notAfterDate: new Date(now + (VALID_DAYS - 1) * DAY_MS),
  } as const;
  const made = new Date(now).toISOString().slice(0, 19).replace('T', ' ');
  const root = await selfsigned.generate(
    [{ name: 'commonName', value: `Second Thought ${made}` }],
    {
      ...common,
      extensions: [
        { name: 'basicConstraints', cA: true, pathLenConstraint: 0, critical: true },
        { name: 'keyUsage', keyCertSign: true, critical: true },
      ],
    },
  );
  const altNames = names.map((value) => ({ type: isIP(value) ? 7 : 2, value }) as const);
  const leaf = await selfsigned.generate([{ name: 'commonName', value: 'Second Thought server' }], {
    ...common,
    ca: { key: root.private, cert: root.cert },
    extensions: [
      { name: 'basicConstraints', cA: false, critical: true },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  return [leaf.private.trim(), leaf.cert, root.cert, ''].join('\n');
}
