import type { VNode } from 'preact';
import { parseArguments } from '../../../server/src/base/arguments';
import { tryParseJson } from '../../../server/src/base/json';
import { plural } from '../../../server/src/base/text';
import type { RouteCall, RouteStep } from '../../../server/src/eval/results/record-parts';
import { faultsOfCall, SERVER_FAULT_LABELS } from '../../../server/src/eval/results/live/faults';
import { duration } from '../../../server/src/eval/results/view/wording';
import { ActualCall } from '../parts/call';
import { Sentence } from '../parts/sentence';
import { JsonValue } from '../parts/value';
import '../styles/conversation.css';

const SPEAKERS = { words: 'model says', answer: 'user answers' };

/** All that happened after the request of a case. */
export function RouteTimeline({ steps, unparsable }: { steps: readonly RouteStep[]; unparsable?: string }): VNode {
  return (
    <ol class="timeline">
      {steps.map((step) =>
        step.type === 'call' ? (
          <CallStep step={step} />
        ) : (
          <li data-by={step.type === 'answer' ? 'user' : 'agent'}>
            <span class="call-role">{SPEAKERS[step.type]}</span>
            <p class="said">{step.text.trim()}</p>
          </li>
        ),
      )}
      {unparsable !== undefined && (
        <li data-by="agent" class="is-faulty">
          <span class="call-role">model attempts a call</span>
          <p class="said">{unparsable}</p>
        </li>
      )}
    </ol>
  );
}

function CallStep({ step }: { step: RouteCall }): VNode {
  const { tool, arguments: written, result, isLookup, problems, served, isUnsent } = step;
  const isFaulty = problems.length > 0;
  return (
    <li data-by="agent" class={isFaulty ? 'is-faulty' : undefined}>
      <span class="call-role">
        {isLookup ? 'model looks up' : 'model calls'} {isFaulty && <span class="badge failed">at fault</span>}
      </span>
      {isLookup ? (
        <p>
          <b class="name">{tool}</b> <JsonValue of={parseArguments(written) ?? written} />
        </p>
      ) : (
        <div class="call-box" data-side="actual">
          <ActualCall name={tool} written={written} problems={problems} />
        </div>
      )}
      {result !== undefined && (
        <p>
          <span class="muted">{served ? 'server answers' : 'result'}</span>{' '}
          <JsonValue of={tryParseJson(result) ?? result} />
        </p>
      )}
      {isUnsent && <p class="muted">Judged, and not sent to the server.</p>}
      {served && (
        <p>
          {faultsOfCall(served).map(({ kind }) => [<span class="badge failed">{SERVER_FAULT_LABELS[kind]}</span>, ' '])}
          {served.breach !== undefined && [<Sentence text={served.breach} />, ' ']}
          <span class="muted">
            {plural(served.tokens, 'token')} · {duration(served.latencyMs)}
          </span>
        </p>
      )}
    </li>
  );
}
