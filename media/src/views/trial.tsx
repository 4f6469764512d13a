import type { VNode } from 'preact';
import { fromPointer, isObject, tryParseJson } from '../../../server/src/base/json';
import { KIND_MEANINGS } from '../../../server/src/report/wording';
import type { RunHeader, TrialRecord } from '../../../server/src/run/record';
import type { FailureKind, Problem } from '../../../server/src/score/verdict';
import { argumentLines } from '../argument-lines';
import { textOf, type Failure } from '../failures';
import type { Host } from '../messages';
import { Call } from '../parts/call';
import { Kind } from '../parts/kinds';
import { Sentence } from '../parts/sentence';
import { explainChange } from '../words';

/** The kinds whose fault is the call as a whole, not one of its arguments. */
const WHOLE_CALL: readonly FailureKind[] = ['unwanted-call', 'no-call', 'unknown-tool', 'wrong-count', 'wrong-tool'];

const isCallAtFault = (problems: Problem[]): boolean => problems.some(({ kind }) => WHOLE_CALL.includes(kind));
const pointersOf = (problems: Problem[]): string[] => problems.flatMap(({ parameter }) => parameter || []);

export function TrialView({
  header,
  failure: { trial, problem },
  host,
}: {
  header: RunHeader;
  failure: Failure;
  host: Host;
}): VNode {
  const origin = header.cases.find(({ id }) => id === trial.case)?.origin;
  return (
    <article aria-label="Failed call">
      <header>
        <h1>{KIND_MEANINGS[problem.kind]}</h1>
      </header>
      <ul class="problems">
        {trial.problems.map(({ kind, message, tool, parameter }) => (
          <li>
            <p>
              <Sentence text={message} />
            </p>
            <span class="facts">
              <Kind kind={kind} />
              {tool !== null && (
                <button class="link" onClick={() => host.send({ type: 'reveal', tool, parameter, focus: true })}>
                  Go to {[tool, ...fromPointer(parameter ?? '')].join('.')}
                </button>
              )}
            </span>
          </li>
        ))}
      </ul>

      <section aria-label="Request">
        <h2>Request</h2>
        {trial.messages.map((message) => (
          <blockquote>
            {trial.messages.length > 1 && <span class="muted block">{message.role}</span>}
            {textOf(message)}
          </blockquote>
        ))}
        {trial.variant !== null && <p class="muted">{explainChange(trial.variant) ?? trial.variant}</p>}
      </section>

      <div class="comparison">
        <section class="expected" aria-label="Expected">
          <h2>Expected</h2>
          <Expected trial={trial} />
        </section>
        <section class="actual" aria-label="Actual">
          <h2>Actual</h2>
          <Actual trial={trial} />
        </section>
      </div>

      <section>
        {header.agent.system !== undefined && (
          <details>
            <summary>System prompt</summary>
            <pre>{header.agent.system}</pre>
          </details>
        )}
        <details>
          <summary>Raw reply</summary>
          <pre>{JSON.stringify(trial.reply?.raw, null, 1)}</pre>
        </details>
      </section>

      <footer class="muted">
        Case{' '}
        <button class="link" onClick={() => host.send({ type: 'openCases' })}>
          {trial.case}
        </button>
        {origin === 'drafted' && ', drafted by a model and not yet accepted'}
        {origin === 'schema' && ', derived from the schema'}.
      </footer>
    </article>
  );
}

function Expected({ trial }: { trial: TrialRecord }): VNode {
  if (trial.expected.length === 0) return <p class="call words">No call</p>;
  return (
    <>
      {trial.expected.map(({ tool, args = {} }) => {
        const own = trial.problems.filter((problem) => problem.tool === tool);
        return (
          <Call name={tool} nameAtFault={isCallAtFault(own)} lines={argumentLines(args, pointersOf(own), 'expected')} />
        );
      })}
    </>
  );
}

function Actual({ trial: { reply, problems } }: { trial: TrialRecord }): VNode | null {
  if (!reply) return null;
  return (
    <>
      {reply.calls.length === 0 && <p class="call words">{reply.unparsable ?? 'No call'}</p>}
      {reply.calls.map(({ name, arguments: written }, index) => {
        const own = problems.filter((problem) => problem.call === index);
        const args = tryParseJson(written.trim() || '{}');
        const isReadable = args === null || isObject(args);
        return (
          <Call
            name={name}
            nameAtFault={isCallAtFault(own)}
            lines={isReadable ? argumentLines(args ?? {}, pointersOf(own), 'actual') : []}
            unreadable={isReadable ? undefined : written}
          />
        );
      })}
      {reply.text.trim() && <blockquote>{reply.text.trim()}</blockquote>}
    </>
  );
}
