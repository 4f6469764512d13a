import type { VNode } from 'preact';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import { isEmulated, verdictOn, VERDICTS } from '../../../server/src/eval/results/verdicts';

const MARKS = { passed: '✓', failed: '✕', unclear: '?' };

/** A conversation's verdicts side by side. One that nothing could judge is left out. */
export function Verdicts({ trial }: { trial: TrialRecord }): VNode {
  return (
    <span class="verdicts">
      {VERDICTS.map((name) => {
        const status = verdictOn(name, trial);
        return (
          status && (
            <span key={name} class={`badge ${status}`}>
              <span role="img" aria-label={status}>
                {MARKS[status]}
              </span>{' '}
              {name}
            </span>
          )
        );
      })}
      {trial.status === 'errored' && <span class="badge">errored</span>}
      {isEmulated(trial) && <span class="badge">emulated</span>}
    </span>
  );
}
