import { casesOf, type Probe } from './probe';

/** A probe that sends its cases with the definitions as they are. */
function asWritten(id: Parameters<typeof casesOf>[0]): Probe {
  return {
    id,
    variants({ tools, cases }) {
      const own = casesOf(id, cases);
      return [own.length > 0 ? { name: null, tools, cases: own } : { name: null, notRun: 'no case belongs to it' }];
    },
  };
}

export const baseline = asWritten('baseline');
export const parameters = asWritten('parameters');
export const abstain = asWritten('abstain');
