import { writtenAbstentions } from './abstain';
import parameters from './parameters';
import type { Probe } from '../probe';
import { precheck } from '../remedies/precheck';
import { retry } from '../remedies/retry';
import { router } from '../remedies/router';
import { strict } from '../remedies/strict';

/** A remedy is tried on every case: one that gains calls may lose abstentions. */
export default {
  comparedWith: { parameters, abstain: writtenAbstentions },
  variants: (input) =>
    input.cases.length > 0
      ? [retry, precheck, router, strict].map((remedy) => remedy(input))
      : [{ name: null, notRun: 'there is no case' }],
} satisfies Probe;
