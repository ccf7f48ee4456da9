import { METRIC_IDS, METRICS } from '../../../lab/probes/summary.ts';

export const METRIC_OPTIONS = METRIC_IDS.map((id) => [id, METRICS[id].label] as const);
