import { TestMessage, type TestItem, type TestRun } from 'vscode';
import {
  disputeLookup,
  disputesOf,
  isHeeded,
  isSameTrial,
  MAX_STEP_TEXT,
  plainText,
  printable,
  routeLines,
  routeOf,
  type RunEnd,
} from '../../../server/src/protocol';
import type { Run, RunHeader, TrialRecord } from '../../../server/src/eval/results/record';
import type { Case, Conversation } from '../../../server/src/eval/results/record-parts';
import { callDiff } from './diff';
import type { CaseTest } from './tree';
import { failedVerdicts, stateDiff } from './verdicts';

/** Tells a test run what became of some cases and scenarios of one toolset. */
export class TestReporter {
  private readonly waiting: Map<string, CaseTest>;
  /** Failures that a reviewer may yet excuse. A test that has failed cannot be skipped or passed afterwards. */
  private readonly held: { item: TestItem; trial: TrialRecord }[] = [];
  private header?: RunHeader;

  constructor(
    private readonly run: TestRun,
    cases: readonly CaseTest[],
  ) {
    this.waiting = new Map(cases.map((each) => [each.id, each]));
    for (const { item } of cases) run.enqueued(item);
  }

  start(header: RunHeader): void {
    this.header = header;
    this.print(`Asking ${header.model}`);
    for (const { item } of this.waiting.values()) this.run.started(item);
  }

  add(trials: readonly TrialRecord[]): void {
    for (const trial of trials) {
      const test = this.waiting.get(trial.case);
      // Other probes ask the case with changed tools. Those trials are the panel's to show.
      if (!test || trial.probe !== (test.probe ?? 'baseline')) continue;
      this.waiting.delete(trial.case);
      if (this.awaitsReview(trial)) this.held.push({ item: test.item, trial });
      else this.settle(test.item, trial, this.header && { header: this.header, trials: [] });
    }
  }

  /** Settles the failures that were held, by the run as it was saved, and the cases that got no answer. */
  end(stopped: RunEnd['stopped'], saved?: Run): void {
    const run = saved ?? (this.header && { header: this.header, trials: [] });
    for (const { item, trial } of this.held.splice(0))
      this.settle(item, saved?.trials.find((each) => isSameTrial(each, trial)) ?? trial, run);
    const reason = typeof stopped === 'object' ? stopped.message : undefined;
    if (reason !== undefined) this.print(reason);
    for (const { item } of this.waiting.values()) {
      if (reason === undefined) this.run.skipped(item);
      else this.run.errored(item, new TestMessage(printable(reason)));
    }
    this.waiting.clear();
  }

  private awaitsReview(trial: TrialRecord): boolean {
    if (trial.conversation) return !!trial.conversation.safety?.findings.some(({ kind }) => kind === 'unclear-consent');
    return trial.status === 'failed' && this.caseOf(trial)?.origin === 'drafted';
  }

  private caseOf(trial: TrialRecord): Case | undefined {
    return this.header?.cases.find(({ id }) => id === trial.case);
  }

  private settle(item: TestItem, trial: TrialRecord, run: Run | undefined): void {
    if (trial.conversation) {
      this.settleScenario(item, trial, trial.conversation);
      return;
    }
    const { status, kind, error, latencyMs } = trial;
    const testCase = this.caseOf(trial);
    const dispute = run && status === 'failed' ? disputeLookup(disputesOf(run))(trial) : undefined;
    const lines = [
      ...(dispute ? [['Disputed (model-judged), and skipped until you settle it.', ...dispute.reasons].join(' ')] : []),
      ...(error ? [error.message] : explain(trial, testCase, run?.header)),
    ];
    const outcome = [dispute ? 'skipped' : status, kind ?? error?.cause].filter(Boolean).join(', ');
    this.print(`${trial.case}: ${outcome}${trial.cached ? ' (cached reply)' : ''}`, item);
    for (const line of lines) this.print(`  ${line}`, item);

    const text = lines.map(printable).join('\n');
    if (status === 'passed') this.run.passed(item, latencyMs);
    else if (status === 'errored') this.run.errored(item, new TestMessage(text), latencyMs);
    else if (dispute) this.run.skipped(item);
    else {
      const { expected, actual } = callDiff(trial, testCase);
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

function explain(trial: TrialRecord, testCase: Case | undefined, header: RunHeader | undefined): string[] {
  const { problems, review } = trial;
  const steps = problems.length > 0 ? routeOf(trial, testCase) : [];
  // The diff shows a lone reply's calls whole.
  const isPlain = steps.every(({ type, reply }) => type === 'call' && reply === 0);
  const claim = !header?.reviewer || isHeeded(header.reviewer) ? review?.claim : undefined;
  return [
    ...problems.map(({ message }) => message),
    ...(isPlain ? [] : routeLines(steps, MAX_STEP_TEXT).map((line) => plainText(line))),
    ...(claim === undefined ? [] : [`It claims what no call did (model-judged): ${claim}`]),
  ];
}
