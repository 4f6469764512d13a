import { casesOf, offering, type Probe } from './probe';

/** A probe that sends its cases with the definitions as they are. */
function asWritten(id: Parameters<typeof casesOf>[0]): Probe {
  return {
    id,
    variants({ tools, cases }) {
      const questions = offering(tools, casesOf(id, cases));
      return [
        questions.length > 0
          ? { name: null, questions }
          : { name: null, notRun: 'no case belongs to it', lacksCases: true },
      ];
    },
  };
}

export const baseline = asWritten('baseline');
export const parameters = asWritten('parameters');
