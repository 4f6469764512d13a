import type { VNode } from 'preact';
import { figure, plural } from '../../../server/src/base/text';
import type { Run } from '../../../server/src/eval/results/record';
import { CAUSE_TITLES } from '../../../server/src/eval/results/view/wording';
import { host } from '../host';
import { REMEDY_LABELS, type Activity } from '../messages';
import { ActionButton } from '../parts/action-button';
import { Elapsed } from '../parts/elapsed';
import { Sentence } from '../parts/sentence';
import { when } from '../words';

export function Welcome(): VNode {
  return (
    <div class="welcome">
      <h1>Which tool makes your model go wrong?</h1>
      <p>
        Run a toolset from the list above, or open a file of tool definitions and benchmark it. Each failed call shows
        up here, and leads to the line that caused it.
      </p>
      <ActionButton look="primary" action={{ type: 'benchmark' }} label="Benchmark Toolset" />
      <p class="muted">
        If there are no test cases yet, the model drafts them. None of your tools is called, unless you choose Benchmark
        Live.
      </p>
      <p>
        You can also <ActionButton look="link" action={{ type: 'openExample' }} label="open the example" />, or{' '}
        <ActionButton look="link" action={{ type: 'openRun' }} label="a run file from CI" />.
      </p>
    </div>
  );
}

export function Crash({ error, onRetry }: { error: unknown; onRetry: () => void }): VNode {
  return (
    <section class="notice error" role="alert">
      <h1>This page could not be shown</h1>
      <p>If the run file was edited or damaged, run the benchmark again, or open another run from History.</p>
      <pre>{String(error)}</pre>
      <button class="secondary" onClick={onRetry}>
        Try Again
      </button>
    </section>
  );
}

export function ActivityBanner({ activity, run }: { activity: Activity; run: Run | null }): VNode | null {
  // The editor knows a suite's data folder only while that run is its own.
  const runAgain = !host.isStandalone && !(run?.header.suite && activity.type === 'idle') && (
    <ActionButton action={{ type: 'runAgain' }} label="Run Again" />
  );

  if (activity.type === 'running') {
    const { message = 'Starting…', detail, done, total } = activity.progress ?? {};
    return (
      <section class="running" aria-label="Progress">
        <div class="spread">
          <span>
            {message} {detail}
            {!run?.trials.length && <span class="muted block">{activity.model}</span>}
            <span class="muted block">
              <Elapsed since={activity.since} />
            </span>
          </span>
          <ActionButton action={{ type: 'cancel' }} label="Cancel" />
        </div>
        {total ? (
          <progress key="known" aria-label={message} max={total} value={done ?? 0} />
        ) : (
          <progress key="unknown" aria-label={message} />
        )}
      </section>
    );
  }

  const isFruitless = activity.type !== 'idle' && activity.isFruitless;
  const earlier = isFruitless && run && (
    <span class="muted block">The results below are of an earlier run, from {when(run.header.startedAt)}.</span>
  );

  if (activity.type === 'refused') {
    return (
      <section class="notice error" role="alert">
        <b>{CAUSE_TITLES[activity.refusal.cause]}</b>
        <p>
          <Sentence text={activity.refusal.message} />
          {earlier}
        </p>
        <div class="actions">
          {activity.remedies.map((type, index) => (
            <ActionButton
              key={type}
              look={index === 0 ? 'primary' : 'secondary'}
              action={{ type }}
              label={REMEDY_LABELS[type]}
            />
          ))}
          {runAgain}
          <ActionButton action={{ type: 'showLog' }} label="Show Log" />
        </div>
      </section>
    );
  }

  if (activity.type === 'idle' && (!run || run.trials.length >= run.header.planned)) {
    if (!run || !activity.notes?.length) return null;
    return (
      <section class="notice" role="status">
        {activity.notes.map((note) => (
          <p>
            <Sentence text={note} />
          </p>
        ))}
      </section>
    );
  }
  return (
    <section class="notice spread" role="status">
      <span>
        {activity.type === 'cancelled' ? 'Cancelled' : 'Stopped'}{' '}
        {run && !isFruitless
          ? `after ${figure(run.trials.length)} of ${plural(run.header.planned, 'trial')}.`
          : 'before the first trial.'}
        {activity.type === 'cancelled' && isFruitless && activity.drafts && ` ${activity.drafts}`}
        {earlier}
      </span>
      {runAgain}
    </section>
  );
}
