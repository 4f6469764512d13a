import type { SuiteRun } from '../results/record';
import type { Suite } from './suite';

/** Each loads on need. */
export const SUITES: Record<SuiteRun['name'], () => Promise<Suite>> = {
  bfcl: async () => (await import('./bfcl')).bfcl,
  acebench: async () => (await import('./acebench')).acebench,
};
