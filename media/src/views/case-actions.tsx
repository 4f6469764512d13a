import type { VNode } from 'preact';
import { keyOf, type Case } from '../../../server/src/eval/results/record-parts';
import type { CaseEdit } from '../../../server/src/protocol';
import { acceptanceOf, acceptLabel, acceptWords } from '../accept-route';
import { isDone } from '../case-edits';
import { ActionButton } from '../parts/action-button';
import { EditButton } from '../parts/edit-button';
import { ImproveButton } from '../parts/improve-button';
import { Sentence } from '../parts/sentence';
import type { TrialProps } from './trial';

/** The embedded model and the editor's own. */
const WITHOUT_HTTP = /^(local|vscode)(:|$)/;

interface Props extends TrialProps {
  testCase: Case | undefined;
  isDisputed: boolean;
}

export function CaseActions({ testCase, isDisputed, ...props }: Props): VNode {
  const { run, trial, lead, state } = props;
  const acceptance = testCase ? acceptanceOf(trial, testCase, run.header.toolset) : [];
  const offers = 'refusal' in acceptance ? [] : acceptance;
  const hints =
    'refusal' in acceptance ? [acceptance.refusal] : offers.map((offer) => acceptWords(offer, trial.expected));
  const keep: CaseEdit = { type: 'accept', case: trial.case };
  const remove: CaseEdit = { type: 'delete', case: trial.case };
  const isGone = isDone(remove, state.caseEdits);
  const tool = trial.expected[0]?.tool;
  return (
    <>
      <div class="call-actions" role="group" aria-label="Actions">
        {lead?.tool && !isDisputed && <ImproveButton {...props} tool={lead.tool} />}
        {!isGone && (isDisputed || testCase?.origin === 'drafted') && (
          <EditButton
            edit={keep}
            label={isDisputed ? 'Keep Case' : 'Accept Case'}
            doneLabel={isDisputed ? 'Case kept' : 'Case accepted'}
            title={
              isDisputed
                ? 'The case is right: it counts from the next run, and no reviewer disputes it again'
                : 'Mark this drafted case as checked'
            }
            state={state}
          />
        )}
        {!isGone &&
          offers.map((offer) => (
            <EditButton
              edit={isDisputed ? { ...offer.edit, settles: true } : offer.edit}
              label={acceptLabel(offer)}
              doneLabel={offer.goesOn ? 'Allowed' : 'Accepted as also right'}
              state={state}
            />
          ))}
        {isDisputed && <EditButton edit={remove} label="Delete Case" doneLabel="Case deleted" state={state} />}
        <span class="call-links">
          {!isGone && state.activity.type !== 'running' && (
            <ActionButton
              look="link"
              action={{ type: 'rerun', cases: [trial.case], probes: [trial.probe] }}
              label="Rerun"
            />
          )}
          {!isGone && <ActionButton look="link" action={{ type: 'revealCase', case: trial.case }} label="Go to Case" />}
          {!lead && tool !== undefined && (
            <ActionButton look="link" action={{ type: 'reveal', tool, focus: true }} label="Go to Definition" />
          )}
          {!WITHOUT_HTTP.test(run.header.model) && state.file !== null && (
            <ActionButton look="link" action={{ type: 'copyCurl', trial: keyOf(trial) }} label="Copy as curl" />
          )}
        </span>
      </div>
      {!isGone &&
        hints.map((hint) => (
          <p class="call-hint muted">
            <Sentence text={hint} />
          </p>
        ))}
    </>
  );
}
