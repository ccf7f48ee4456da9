import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '::1'];

export function isLoopback(name: string): boolean {
  if (isIP(name) !== 0) return name === '::1' || name.startsWith('127.');
  return /(?:^|\.)localhost$/i.test(name);
}

export function isEveryAddress(host: string): boolean {
  return host === '0.0.0.0' || host === '::';
}

export function urlOf(scheme: 'http' | 'https', name: string, port: number): string {
  return `${scheme}://${isIP(name) === 6 ? `[${name}]` : name}:${port}/`;
}

/** The addresses at which other machines reach a server that listens on `host`. */
export function roomAddresses(host: string): string[] {
  if (!isEveryAddress(host)) return isLoopback(host) ? [] : [host];
  return (
    Object.values(networkInterfaces())
      .flatMap((addresses) => addresses ?? [])
      // A browser cannot open a link-local IPv6 address, which is one with a scope.
      .filter(
        (each) => !each.internal && (each.family === 'IPv4' || (host === '::' && !each.scopeid)),
      )
      .map(({ address }) => address)
  );
}

/** All that a certificate for that server should hold. */
export function namesOf(host: string): string[] {
  if (isLoopback(host)) return [...new Set([...LOOPBACK_NAMES, host])];
  const own = hostname().toLowerCase();
  const names = [own, `${own.split('.')[0]}.local`].filter((name) =>
    /^[a-z\d][a-z\d.-]*$/.test(name),
  );
  return [...new Set([...LOOPBACK_NAMES, ...names, ...roomAddresses(host)])];
}
