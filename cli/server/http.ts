// What the app's server, the mirror and the endpoint share: errors, responses and addresses.
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';

/** `param` and `code` are fields of OpenAI's errors. */
interface ErrorDetails {
  param?: string;
  code?: string;
  headers?: OutgoingHttpHeaders;
}

/** Thrown to answer with this status. The client reads the message, so it must hold no local path. */
export class HttpError extends Error {
  readonly status: number;
  readonly details: ErrorDetails;

  constructor(status: number, message: string, details: ErrorDetails = {}) {
    super(message);
    this.status = status;
    this.details = details;
  }
}

const API_ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
};

export function sendText(
  response: ServerResponse,
  status: number,
  text: string,
  headers: OutgoingHttpHeaders = {},
): void {
  const defaults = { 'Content-Type': 'text/plain; charset=utf-8', 'Cache-Control': 'no-store' };
  response.writeHead(status, { ...defaults, ...headers }).end(text);
}

export function sendJson(
  response: ServerResponse,
  body: unknown,
  status = 200,
  headers: OutgoingHttpHeaders = {},
): void {
  sendText(response, status, JSON.stringify(body), {
    'Content-Type': 'application/json',
    ...headers,
  });
}

export function sendError(response: ServerResponse, status: number, message: string): void {
  sendText(response, status, `${message}\n`);
}

/** An error in OpenAI's shape. */
export function apiErrorOf({ status, message, details }: HttpError): object {
  const type = API_ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { error: { message, type, param: details.param ?? null, code: details.code ?? null } };
}

export function sendApiError(response: ServerResponse, error: HttpError): void {
  sendJson(response, apiErrorOf(error), error.status, error.details.headers);
}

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
export function networkAddresses(host: string): string[] {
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

/** The names and addresses that a certificate for a server on `host` should cover. */
export function certificateNames(host: string): string[] {
  if (isLoopback(host)) return [...new Set([...LOOPBACK_NAMES, host])];
  const own = hostname().toLowerCase();
  const names = [own, `${own.split('.')[0]}.local`].filter((name) =>
    /^[a-z\d][a-z\d.-]*$/.test(name),
  );
  return [...new Set([...LOOPBACK_NAMES, ...names, ...networkAddresses(host)])];
}
