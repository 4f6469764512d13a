import type { VNode } from 'preact';
import { code, figure, listOf } from '../../../server/src/base/text';
import type { Run, TrialRecord } from '../../../server/src/eval/results/record';
import { recordedRequest } from '../../../server/src/eval/results/request';
import { isAsWritten } from '../../../server/src/eval/results/scores';
import { explainVariant } from '../call-words';
import { ActualCalls, Outcome } from '../parts/call';
import { DefinitionDiff } from '../parts/definition-diff';
import { Sentence } from '../parts/sentence';
import { Fold } from './exchange';

interface Props {
  run: Run;
  trial: TrialRecord;
  onOpen: (trial: TrialRecord) => void;
}

/** What a probe changed, beside how the case did without that. */
export function Perturbation({ run: { header, trials }, trial, onOpen }: Props): VNode | null {
  if (isAsWritten(trial)) return null;
  const plain = trials.filter((each) => each.case === trial.case && isAsWritten(each));
  const original = plain.find(({ repeat }) => repeat === trial.repeat) ?? plain[0];

  const written = new Map(header.toolset.tools.map((tool) => [tool.name, tool]));
  const { tools } = recordedRequest(header, trial);
  const offered = tools.map(({ name }) => name);
  const leftOut = tools.length > 0 ? [...written.keys()].filter((name) => !offered.includes(name)) : [];
  const changed = tools.flatMap((after) => {
    const before = written.get(after.name);
    return before && before !== after ? { before, after } : [];
  });
  const involved = new Set([
    ...trial.expected.map(({ tool }) => tool),
    ...(trial.reply?.calls ?? []).map(({ name }) => name),
    ...(trial.detour ?? []),
  ]);
  const others = changed.filter(({ after }) => !involved.has(after.name));
  const diffOf = (pair: (typeof changed)[number]): VNode => (
    <div key={pair.after.name}>
      <h3>{pair.after.name}</h3>
      <DefinitionDiff {...pair} />
    </div>
  );
  const sentences = [
    explainVariant(trial),
    trial.variant === 'reorder-tools' && `It was ${listOf(offered.map(code))}.`,
    leftOut.length > 0 && `Left out: ${listOf(leftOut.map(code))}.`,
  ];

  return (
    <div class="call-sides call-perturbation">
      <section aria-label="What the probe changed">
        <h2>What the probe changed</h2>
        <p>
          <Sentence text={sentences.filter(Boolean).join(' ')} />
        </p>
        {changed.filter(({ after }) => involved.has(after.name)).map(diffOf)}
        {others.length > 0 && (
          <Fold title="Other changed tools" detail={figure(others.length)}>
            {others.map(diffOf)}
          </Fold>
        )}
      </section>
      {original && (
        <section aria-label="As written">
          <h2>As written</h2>
          <p class="call-facts">
            <Outcome trial={original} kind={original.kind} />
            <button class="link" onClick={() => onOpen(original)}>
              Open the call as written
            </button>
          </p>
          {original.reply && <ActualCalls reply={original.reply} problems={original.problems} />}
        </section>
      )}
    </div>
  );
}
