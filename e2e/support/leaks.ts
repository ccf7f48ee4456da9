import type { Seen } from './recorder.ts';
import type { StaticHost } from './static-host.ts';

/** What the person types in the tour. */
export const MARKER = 'zqxsecretwordjv';

const BROWSERS_OWN_HEADERS =
  /^(?:host|connection|accept.*|user-agent|origin|referer|range|pragma|cache-control|priority|service-worker|upgrade-insecure-requests|sec-.*)$/;

/** How the marker would look in the usual encodings, wherever in a longer text it lay. */
function disguises(): string[] {
  const texts = [Buffer.from(MARKER), Buffer.from(MARKER, 'utf16le')];
  return texts.flatMap((bytes) => [
    bytes.toString('latin1'),
    bytes.toString('hex'),
    bytes.toString('hex').replace(/../g, '%$&'),
    ...[0, 1, 2].map((skip) => bytes.subarray(skip, skip + 12).toString('base64')),
  ]);
}

function isAskedFor({ url }: Seen, host: StaticHost, models: string[]): boolean {
  if (url.startsWith(host.url)) {
    const path = url.slice(host.url.length).replace(/\?revision=[\da-f]{32}$/, '');
    return host.files.has(path) || ['', 'hub/mirror.json', 'app-files.json'].includes(path);
  }
  const download = /^(?:\/store)?\/(.+?)\/(?:resolve|raw)\/(?:main|[\da-f]{40})\/[\w./-]+$/;
  const [, model] = download.exec(url.replace(host.hubFront.origin, '')) ?? [];
  return models.includes(model);
}

/**
 * All that is wrong with these requests. No search finds every encoding, so a request must also have
 * no room for a secret: a known address, no body, and no header of the app's own making.
 */
export function leaksIn(requests: Seen[], host: StaticHost, models: string[]): string[] {
  const marks = disguises().map((mark) => mark.toLowerCase());
  return requests.flatMap((request) => {
    const { method, url, headers, body } = request;
    const whole = [url, ...Object.entries(headers).flat(), body].join('\n').toLowerCase();
    const faults = {
      marker: marks.some((mark) => whole.includes(mark)),
      address: !isAskedFor(request, host, models),
      body: body !== '' || !['GET', 'HEAD'].includes(method),
      header: Object.keys(headers).some((name) => !BROWSERS_OWN_HEADERS.test(name)),
    };
    return Object.entries(faults).flatMap(([fault, found]) => (found ? `${fault}: ${url}` : []));
  });
}
