import type { VNode } from 'preact';
import { figure } from '../../../server/src/base/text';
import type { Candidate, Improvement } from '../../../server/src/eval/results/improvement';
import { explainComparison, gainInPoints, percent } from '../../../server/src/eval/results/view/wording';
import type { Change } from '../../../server/src/eval/results/statistics/change';
import { CASE_GROUPS, type CaseGroup } from '../../../server/src/eval/results/compare';
import { host } from '../host';
import { ActionButton } from '../parts/action-button';
import { DefinitionDiff } from '../parts/definition-diff';
import { ChangePlot } from '../parts/figures';
import { CallNote, Sentence } from '../parts/sentence';

interface Props {
  improvement: Improvement;
  candidate: Candidate;
  index: number;
  /** The index of the candidate that has been written. */
  applied: number | undefined;
}

const VERDICTS = {
  better: { sign: '▲', title: 'Better', meaning: 'More cases pass with this edit, by more than chance explains.' },
  worse: { sign: '▼', title: 'Worse', meaning: 'Cases that passed now fail, by more than chance explains.' },
  inconclusive: { sign: '?', title: 'Inconclusive', meaning: 'These cases cannot tell this edit from the original.' },
};

const WARNINGS = {
  worse: 'This edit made the model do worse.',
  inconclusive: 'This edit is not shown to help.',
};

export function CandidateCard(props: Props): VNode {
  const { improvement, candidate, index } = props;
  const { outcome, caveat, comparison, tokens } = candidate;
  const { sign, title, meaning } = VERDICTS[outcome];
  const added = tokens.after - tokens.before;
  return (
    <section class="candidate" data-outcome={outcome} aria-label={`Edit ${index + 1}`}>
      <div class="call-bar">
        <h2>
          <span class="candidate-sign" aria-hidden="true">
            {sign}
          </span>
          {title}
        </h2>
        <span class="muted">
          Edit {index + 1} of {improvement.candidates.length}
        </span>
      </div>
      <p>
        <Sentence text={caveat ?? meaning} />
      </p>
      <div class="call-sides">
        <div>
          <h3>The edit</h3>
          <DefinitionDiff before={improvement.original} after={candidate.definition} />
          <p class="muted">
            The model's reason: <q>{candidate.reason}</q>
          </p>
        </div>
        <div>
          <h3>Accuracy</h3>
          {CASE_GROUPS.map((group) => {
            const change = comparison[group];
            return change && <ChangeFigure key={group} change={change} which={group} />;
          })}
          <ToolRates tool={improvement.tool} rates={candidate.tools} />
          <p class="muted">
            The definition takes{' '}
            {added === 0
              ? `${figure(tokens.after)} tokens, as before.`
              : `${figure(tokens.after)} tokens, ${figure(Math.abs(added))} ${added > 0 ? 'more' : 'fewer'} in every request.`}
          </p>
        </div>
      </div>
      <Decision {...props} />
    </section>
  );
}

function ChangeFigure({ change, which }: { change: Change; which: CaseGroup }): VNode {
  return (
    <div class="candidate-change">
      <div>
        <b>{gainInPoints(change).change}</b>
        <ChangePlot of={change} />
      </div>
      <p class="muted">{explainComparison(change, null, which).join(' ')}</p>
    </div>
  );
}

function ToolRates({ tool, rates }: { tool: string; rates: Candidate['tools'] }): VNode {
  const ordered = rates.toSorted(
    (a, b) => Number(b.name === tool) - Number(a.name === tool) || a.after - a.before - (b.after - b.before),
  );
  return (
    <table class="candidate-tools">
      <thead>
        <tr>
          <th scope="col">Tool</th>
          <th scope="col">Cases</th>
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        {ordered.map(({ name, n, before, after }) => (
          <tr key={name}>
            <th scope="row">{name === tool ? <b>{name}</b> : name}</th>
            <td>{figure(n)}</td>
            <td>{percent(before)}</td>
            <td>
              {after !== before && (
                <span class="candidate-trend" data-outcome={after > before ? 'better' : 'worse'} aria-hidden="true">
                  {after > before ? '▲' : '▼'}{' '}
                </span>
              )}
              {percent(after)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Decision({ candidate: { outcome, unwritable }, index, applied }: Props): VNode {
  if (unwritable !== undefined) return <CallNote text={`${unwritable} To use this edit, make it by hand.`} />;
  if (applied !== undefined && applied !== index)
    return <p class="candidate-decision muted">To accept this edit, first undo edit {applied + 1}.</p>;

  // The first button is the same element before and after accepting, and so keeps the keyboard.
  const isApplied = applied === index;
  const accept = outcome === 'better' ? 'Accept' : 'Accept Anyway';
  return (
    <div class="candidate-decision call-actions">
      <button
        class={outcome === 'better' && !isApplied ? 'primary' : 'secondary'}
        onClick={() => host.send(isApplied ? { type: 'undoImprove' } : { type: 'acceptImprove', candidate: index })}
      >
        {isApplied ? 'Undo' : accept}
      </button>
      {isApplied && <ActionButton look="primary" action={{ type: 'runAgain', about: 'improve' }} label="Run Again" />}
      <span role="status">
        {isApplied && '✓ Written to the definition. Run again to see what it does to your own cases.'}
        {!isApplied && outcome !== 'better' && `⚠ ${WARNINGS[outcome]}`}
      </span>
    </div>
  );
}
