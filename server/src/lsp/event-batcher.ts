import type { Connection } from 'vscode-languageserver';
import type { Notifications, RunEvent } from '../protocol';
import type { TrialRecord } from '../eval/results/record';

const INTERVAL_MS = 100;

/** Passes a run's events on in order, with trials and progress gathered so that a fast run cannot flood the editor. */
class EventBatcher {
  private trials: TrialRecord[] = [];
  private progress?: RunEvent;
  private timer?: NodeJS.Timeout;

  constructor(private readonly send: (event: RunEvent) => void) {}

  readonly add = (event: RunEvent): void => {
    if (event.type === 'trials') this.trials.push(...event.trials);
    else if (event.type === 'progress') this.progress = event;
    else {
      this.flush();
      this.send(event);
      return;
    }
    this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
  };

  flush(): void {
    clearTimeout(this.timer);
    if (this.trials.length > 0) this.send({ type: 'trials', trials: this.trials });
    if (this.progress) this.send(this.progress);
    this.trials = [];
    this.progress = this.timer = undefined;
  }
}

/** Tells the editor of `work`'s events, the last of them before it ends. */
export function withRunEvents<T>(
  connection: Connection,
  runId: Notifications['toolgauge/runEvent']['runId'],
  work: (listen: (event: RunEvent) => void) => Promise<T>,
): Promise<T> {
  const events = new EventBatcher((event) => {
    const params: Notifications['toolgauge/runEvent'] = { runId, event };
    void connection.sendNotification('toolgauge/runEvent', params);
  });
  return work(events.add).finally(() => events.flush());
}
