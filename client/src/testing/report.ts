import { TestMessage, type TestItem, type TestRun } from 'vscode';
import { truncate } from '../../../server/src/base/text';
import { printable, type RunEnd } from '../../../server/src/protocol';
import type { TrialRecord } from '../../../server/src/eval/results/record';
import type { Conversation } from '../../../server/src/eval/results/record-parts';
import { callDiff } from './diff';
import type { CaseTest } from './tree';
import { failedVerdicts, stateDiff } from './verdicts';

const MAX_REPLY = 400;

/** Tells a test run what became of some cases and scenarios of one toolset. */
export class TestReporter {
  private readonly waiting: Map<string, CaseTest>;

  constructor(
    private readonly run: TestRun,
    cases: readonly CaseTest[],
  ) {
    this.waiting = new Map(cases.map((each) => [each.id, each]));
    for (const { item } of cases) run.enqueued(item);
  }

  start(model: string): void {
    this.print(`Asking ${model}`);
    for (const { item } of this.waiting.values()) this.run.started(item);
  }

  add(trials: readonly TrialRecord[]): void {
    for (const trial of trials) {
      const test = this.waiting.get(trial.case);
      // Other probes ask the case with changed tools. Those trials are the panel's to show.
      if (!test || trial.probe !== (test.probe ?? 'baseline')) continue;
      this.waiting.delete(trial.case);
      if (trial.conversation) this.settleScenario(test.item, trial, trial.conversation);
      else this.settle(test.item, trial);
    }
  }

  /** Settles the cases that got no answer. */
  end(stopped: RunEnd['stopped']): void {
    const reason = typeof stopped === 'object' ? stopped.message : undefined;
    if (reason !== undefined) this.print(reason);
    for (const { item } of this.waiting.values()) {
      if (reason === undefined) this.run.skipped(item);
      else this.run.errored(item, new TestMessage(printable(reason)));
    }
    this.waiting.clear();
  }

  private settle(item: TestItem, trial: TrialRecord): void {
    const { status, kind, error, latencyMs } = trial;
    const lines = error ? [error.message] : explain(trial);
    const outcome = [status, kind ?? error?.cause].filter(Boolean).join(', ');
    this.print(`${trial.case}: ${outcome}${trial.cached ? ' (cached reply)' : ''}`, item);
    for (const line of lines) this.print(`  ${line}`, item);

    const text = lines.map(printable).join('\n');
    if (status === 'passed') this.run.passed(item, latencyMs);
    else if (status === 'errored') this.run.errored(item, new TestMessage(text), latencyMs);
    else {
      const { expected, actual } = callDiff(trial);
      // The fault may lie in an earlier step, which the last reply does not show.
      const diffs = expected === actual ? [] : [TestMessage.diff('The expected and the actual call', expected, actual)];
      // The first message stands on the case's line, where a diff would be run together.
      this.run.failed(item, [new TestMessage(text), ...diffs], latencyMs);
    }
  }

  /** A trial's own status is its outcome alone, and a test fails by any of the three verdicts. */
  private settleScenario(item: TestItem, trial: TrialRecord, conversation: Conversation): void {
    const failed = failedVerdicts(conversation);
    const status = failed.length > 0 ? 'failed' : 'passed';
    this.print(`${trial.case}: ${status}${trial.cached ? ' (cached replies)' : ''}`, item);
    if (trial.error) this.print(`  ${trial.error.message}`, item);
    for (const line of failed.flat()) this.print(`  ${line}`, item);

    const messages = failed.map((lines) => new TestMessage(lines.map(printable).join('\n')));
    const diff = stateDiff(conversation);
    if (diff) messages.push(TestMessage.diff('The expected and the actual state', diff.expected, diff.actual));
    if (failed.length === 0) this.run.passed(item, trial.latencyMs);
    else this.run.failed(item, messages, trial.latencyMs);
  }

  private print(line: string, item?: TestItem): void {
    this.run.appendOutput(`${printable(line)}\r\n`, undefined, item);
  }
}

function explain({ problems, reply }: TrialRecord): string[] {
  const said = problems.length > 0 && reply?.calls.length === 0 ? reply.text.trim() : '';
  return [...problems.map(({ message }) => message), ...(said ? [`The model said: ${truncate(said, MAX_REPLY)}`] : [])];
}
