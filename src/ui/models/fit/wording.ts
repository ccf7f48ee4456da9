import { agreementOf, describeRounding } from '../../../models/agreement.ts';
import type { DeviceProfile } from '../../../models/device.ts';
import type { StoredModel } from '../../../models/library-types.ts';
import { isFolderId, splitBase, type ModelSpec } from '../../../engine/spec.ts';
import type { Evidence, Variant } from '../../../models/variants.ts';
import type { Precision } from '../../../engine/model.ts';
import { formatAmount, formatBytes } from '../../format.ts';
import type { Offer } from './offers.ts';
import { engineOf, processorOf } from './situation.ts';

const PRECISION_NAMES: Record<Precision, string> = {
  f32: 'exact weights',
  f16: 'half precision',
  q8: '8-bit weights',
  q4: '4-bit weights',
  q4f16: '4-bit weights, half precision',
};

const EVIDENCE: Record<Evidence, string> = {
  matched: 'Tested: in a browser it gives the same tokens and doubt as the original.',
  'software-gpu': 'Partly tested: it matched the original on an imitated GPU, never a real one.',
  compared: 'Tested in a browser.',
  browser: 'Partly tested: it has run in a browser, but was not compared with the original.',
  none: 'Untested: we have never run this build.',
};

const ONE_THREAD_SPEED = 0.55;

/** WebLLM on the GPU, 4-bit weights */
export function describeRoute(spec: ModelSpec): string {
  const weights = spec.precision ? `, ${PRECISION_NAMES[spec.precision]}` : '';
  return `${engineOf(spec)} on the ${processorOf(spec)}${weights}`;
}

export function describeEvidence({ evidence, spec }: Variant): string {
  if (spec.precision === 'f32') return EVIDENCE[evidence];
  return `${EVIDENCE[evidence]} ${describeRounding(agreementOf(spec.id, spec.precision))}`;
}

/** Where a model from outside the catalogue comes from. */
export function describeOrigin({ id, revision }: ModelSpec, copy: StoredModel | null): string {
  const [version] = splitBase(revision);
  const own = isFolderId(id)
    ? `From a folder, version ${version}`
    : `${id}${version === 'main' ? '' : `@${version}`}, from the hub`;
  return copy?.base ? `${own}: an adapter on ${copy.base.id}` : own;
}

/** What it costs, and on what terms. */
export function factsOf(offer: Offer, { threads }: DeviceProfile): string[] {
  const { variant, model, obstacle } = offer;
  const speed = (variant?.tokensPerSecond ?? 0) * (threads > 1 ? 1 : ONE_THREAD_SPEED);
  return [
    describeDownload(offer),
    variant && `${formatBytes(variant.memoryBytes)} of memory`,
    speed >= 1 && !obstacle?.firm && `about ${formatAmount(Math.round(speed))} tokens a second`,
    model?.licence,
  ].filter((fact) => typeof fact === 'string');
}

function describeDownload({ copy, variant }: Offer): string | null {
  if (copy?.state === 'ready') return 'On this device';
  if (copy?.download)
    return `${formatBytes(copy.download.total - copy.download.done)} still to download`;
  return variant && `${formatBytes(variant.downloadBytes)} download`;
}
