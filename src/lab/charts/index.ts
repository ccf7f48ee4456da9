export { flowChart } from './flow.ts';
export { paretoChart } from './pareto.ts';
