import { TestRunRequest, type CancellationToken, type TestController, type TestRun } from 'vscode';
import { groupBy } from '../../../server/src/base/collections';
import type { RunEnd } from '../../../server/src/protocol';
import type { RunHeader } from '../../../server/src/eval/results/record';
import type { Benchmark, BenchmarkEvent } from '../run/benchmark';
import { serverFailure } from '../run/refusal';
import { TestReporter } from './report';
import type { CaseTest, TestTree } from './tree';

/** Runs what the Testing view asks for, and shows there the runs that were started elsewhere. */
export class TestRunner {
  /** What the view has asked for, by the list of ids that comes back with each event of its run. */
  private readonly asked = new WeakMap<string[], TestReporter>();
  private watched?: { run: TestRun; report: TestReporter };

  constructor(
    private readonly controller: TestController,
    private readonly tree: TestTree,
    private readonly benchmark: Benchmark,
  ) {}

  async run(request: TestRunRequest, token: CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    try {
      const batches = batchesOf(this.tree.under(request.include, request.exclude)).map((cases) => ({
        cases,
        report: new TestReporter(run, cases),
      }));
      let goesOn = true;
      for (const { cases, report } of batches) {
        goesOn &&= !token.isCancellationRequested && !run.token.isCancellationRequested;
        const end: RunEnd | undefined = goesOn ? await this.ask(cases, report, run.token) : undefined;
        report.end(end?.stopped);
        // A fault in one toolset's files spares the others. One of the model would only be met again.
        goesOn = end !== undefined && (!end.stopped || (end.stopped !== 'cancelled' && end.stopped.cause === 'input'));
      }
    } finally {
      run.end();
    }
  }

  /** True if the event is of a run that the view asked for. */
  takes({ selection: { caseIds }, event }: BenchmarkEvent): boolean {
    const report = caseIds && this.asked.get(caseIds);
    if (event.type === 'started') report?.start(event.header);
    else if (event.type === 'trials') report?.add(event.trials);
    else if (event.type === 'ended') report?.end(event.end.stopped, event.run);
    return report !== undefined;
  }

  /** Shows an event of a run that was started elsewhere. Wait for each before giving the next. */
  async watch({ selection, event }: BenchmarkEvent): Promise<void> {
    if (event.type === 'started') {
      this.begin(event.header, await this.tree.casesOf(selection, event.header.toolset.name));
    } else if (event.type === 'trials') this.watched?.report.add(event.trials);
    else if (event.type === 'ended') {
      this.watched?.report.end(event.end.stopped, event.run);
      this.watched?.run.end();
      this.watched = undefined;
    }
  }

  private begin(header: RunHeader, listed: CaseTest[]): void {
    const { cases, scenarios = [], model, toolset } = header;
    const ids = new Set([...cases, ...scenarios].map(({ id }) => id));
    const tests = listed.filter(({ id }) => ids.has(id));
    const items = tests.map(({ item }) => item);
    const request = new TestRunRequest(items, undefined, undefined, false, true);
    const run = this.controller.createTestRun(request, `${toolset.name} on ${model}`);
    run.token.onCancellationRequested(() => this.benchmark.cancel());
    this.watched = { run, report: new TestReporter(run, tests) };
    this.watched.report.start(header);
  }

  private async ask(cases: CaseTest[], report: TestReporter, token: CancellationToken): Promise<RunEnd | undefined> {
    const [first] = cases;
    const caseIds = cases.map(({ id }) => id);
    const probes = [...new Set(cases.map(({ probe }) => probe ?? 'baseline'))];
    this.asked.set(caseIds, report);
    try {
      return await this.benchmark.start(first && { uri: first.toolset, caseIds, probes }, { token });
    } catch (error) {
      return { stopped: serverFailure(error) };
    } finally {
      this.asked.delete(caseIds);
    }
  }
}

/** The `abstain` probe would also ask each baseline case of its run without the right tool, so its cases run apart. */
function batchesOf(cases: CaseTest[]): CaseTest[][] {
  return [...groupBy(cases, ({ toolset }) => toolset).values()]
    .flatMap((own) => [own.filter(({ probe }) => probe === 'abstain'), own.filter(({ probe }) => probe !== 'abstain')])
    .filter((batch) => batch.length > 0);
}
