import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { figure, plural } from '../../../server/src/base/text';
import type { RunHeader, TrialRecord } from '../../../server/src/eval/results/record';
import { recordedRequest } from '../../../server/src/eval/results/request';
import { CallNote } from '../parts/sentence';

export function RawExchange({ header, trial }: { header: RunHeader; trial: TrialRecord }): VNode {
  const { system, messages, tools, settings } = recordedRequest(header, trial);
  const { reply, usage } = trial;
  return (
    <section aria-label="Exact request and reply">
      <h2>Exact request and reply</h2>
      {header.suite?.replies && (
        <p class="muted">The reply was a saved one. The request is what Toolgauge would send.</p>
      )}
      {!header.suite && (header.route?.prompted === true || trial.probe === 'prompt') && (
        <p class="muted">In prompt mode, these tools reach the model as part of its system prompt.</p>
      )}
      {trial.probe === 'host' && (
        <p class="muted">
          The system prompt and tools are shown before the host’s changes. Copy as curl has them as they were sent.
        </p>
      )}
      {reply?.forced?.map((sentence) => (
        <CallNote text={sentence} />
      ))}
      {system !== undefined && <Raw title="System prompt" value={system} />}
      <Raw title="Messages" detail={figure((trial.sent ?? messages).length)} value={trial.sent ?? messages} />
      <Fold title="Tools as offered" detail={figure(tools.length)}>
        {tools.map((tool) => (
          <Raw title={tool.name} value={tool} />
        ))}
      </Fold>
      <Raw title="Settings" value={{ model: header.model, ...settings }} />
      {reply && (
        <Raw
          title="Raw reply"
          detail={usage && `${plural(usage.input, 'token')} in, ${figure(usage.output)} out`}
          value={reply.raw}
        />
      )}
    </section>
  );
}

interface FoldProps {
  title: string;
  detail?: string;
}

export function Raw({ value, ...fold }: FoldProps & { value: unknown }): VNode {
  return (
    <Fold {...fold}>
      <pre>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</pre>
    </Fold>
  );
}

/** Its content is rendered only while it is open. */
export function Fold({ title, detail, children }: FoldProps & { children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="call-fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} {detail && <span class="muted">({detail})</span>}
      </summary>
      {isOpen && <div>{children}</div>}
    </details>
  );
}
