import { CERTIFICATE_PATH, type MirrorDescription } from '../../src/engine/hosts/mirror.ts';
import { isLoopback, roomAddresses, urlOf } from './addresses.ts';
import { covers, isCurrent, namesIn, type Certificate } from './certificate.ts';
import { shortName } from './model-names.ts';

export interface Served extends Pick<MirrorDescription, 'anyModel' | 'models'> {
  host: string;
  port: number;
  certificate: (Certificate & { isNew?: boolean }) | null;
}

/** Which address is for whom, how to trust the certificate, and which models are offered. */
export function greetingOf(served: Served): string[] {
  const paragraphs = [roomLines(served), certificateLines(served), modelLines(served)];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []));
}

const indented = (text: string): string => `  ${text}`;

function roomLines({ host, port, certificate }: Served): string[] {
  const addresses = roomAddresses(host);
  if (isLoopback(host)) return [];
  if (addresses.length === 0) return ['This machine is on no network. Join one, and start again.'];
  if (!certificate) {
    return [
      'Other devices need HTTPS, so put a proxy in front of:',
      ...addresses.map((address) => indented(urlOf('http', address, port))),
    ];
  }
  const covered = addresses.filter((address) => covers(certificate, address));
  // A given certificate is usually for a name, which only its owner knows to lead here.
  const names = covered.length > 0 ? covered : namesIn(certificate);
  return [
    'Other devices on this network open:',
    ...(names.length > 0 ? names : addresses).map((name) => indented(urlOf('https', name, port))),
    'The same address with http:// shows a page that leads there.',
  ];
}

function certificateLines({ host, port, certificate }: Served): string[] {
  if (!certificate) return [];
  const { leaf, root, isNew } = certificate;
  const expiry = `The certificate is valid only from ${leaf.validFrom} to ${leaf.validTo}.`;
  const lines = isCurrent(certificate) ? [] : [`${expiry} Browsers will warn of it.`];
  const [name = 'localhost'] = roomAddresses(host);
  if (root) {
    lines.push(
      ...(isNew ? ['A new certificate was made.'] : []),
      'Browsers warn until a device trusts the certificate. Past the warning all works,',
      'but the app cannot start again without this server. To trust it, install:',
      indented(urlOf('http', name, port) + CERTIFICATE_PATH),
      'The device should show this SHA-256 fingerprint for it:',
      indented(root.fingerprint256),
    );
  }
  return [
    ...lines,
    "SHA-256 fingerprint of the server's certificate:",
    indented(leaf.fingerprint256),
  ];
}

function modelLines({ anyModel, models }: Served): string[] {
  if (anyModel) return [];
  return models.length > 0
    ? ['Models offered:', ...models.map((model) => indented(shortName(model)))]
    : [
        'No model is offered yet. Run "second-thought pull MODEL", or start again with --allow MODEL.',
      ];
}
