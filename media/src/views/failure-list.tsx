import type { VNode } from 'preact';
import { textOf, type Failure } from '../failures';
import type { Host, Scope } from '../messages';
import { Kind } from '../parts/kinds';
import { Sentence } from '../parts/sentence';
import { count, explainChange } from '../words';

interface Props {
  scope: Scope;
  failures: Failure[];
  host: Host;
  onOpen: (position: number) => void;
}

export function FailureList({ scope, failures, host, onOpen }: Props): VNode {
  return (
    <>
      <header>
        <h1 class="name">{scope.type === 'tool' ? scope.name : scope.variant}</h1>
        <p class="muted">
          {scope.type === 'format' && `${explainChange(scope.variant) ?? ''} `}
          {failures.length > 0 ? count(failures.length, 'failed call') : 'No failed calls'}
          {scope.type === 'tool' && scope.fromSchema && ' on cases derived from the schema'}.{' '}
          {scope.type === 'tool' && (
            <button class="link" onClick={() => host.send({ type: 'reveal', tool: scope.name, focus: true })}>
              Go to definition
            </button>
          )}
        </p>
      </header>
      <ul class="rows failures" aria-label="Failed calls">
        {failures.map(({ index, trial, problem, brokenByChange }, position) => (
          <li key={index}>
            <button id={`trial-${index}`} class="row" onClick={() => onOpen(position)}>
              <span class="facts">
                <Kind kind={problem.kind} />
                {scope.type === 'format' && <span>{problem.tool}</span>}
                {brokenByChange && <span class="badge">passed as written</span>}
              </span>
              <span>
                <Sentence text={problem.message} />
              </span>
              <q class="muted">{textOf(trial.messages.findLast(({ role }) => role === 'user') ?? { role: 'user' })}</q>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
