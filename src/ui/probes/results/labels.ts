import { METRIC_IDS, METRICS } from '../../../lab/probes/summary.ts';

export { armLabel, shortModelLabels, triggerLabels } from '../../../lab/probes/labels.ts';

export const METRIC_OPTIONS = METRIC_IDS.map((id) => [id, METRICS[id].label] as const);
