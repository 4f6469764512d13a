import type { Run } from '../run/record';
import { summarize, summarizeTools } from '../run/summary';

function reportOf(run: Run): object {
  const { header, trials } = run;
  const { counts, complete, schemaTools, format, errors, gates, usage } = summarize(run);
  const origins = new Map(header.cases.map((each) => [each.id, each.origin]));
  const names = header.toolset.tools.map((tool) => tool.name);
  const rows = new Map(summarizeTools(names, trials).map((row) => [row.name, row]));
  return {
    version: 1,
    model: header.model,
    toolset: header.toolset.name,
    partial: header.toolset.partial ?? [],
    startedAt: header.startedAt,
    planned: header.planned,
    complete,
    counts,
    tools: names.map((name) => ({
      ...rows.get(name),
      fromSchema: schemaTools.find((row) => row.name === name)?.n ?? 0,
    })),
    format: format.map(({ variant, drop }) => ({
      variant,
      drop: drop?.mean ?? null,
      n: drop?.n ?? 0,
      interval: drop?.interval ?? null,
    })),
    notRun: header.notRun,
    errors,
    usage,
    gates,
    trials: trials.map(({ case: id, probe, variant, repeat, status, kind, parameter, problems, unasked, error }) => ({
      ...{ case: id, probe, variant, repeat, status, kind, parameter, problems, unasked, error },
      origin: origins.get(id),
    })),
  };
}

export function runJson(runs: readonly Run[]): string {
  const reports = runs.map(reportOf);
  return JSON.stringify(reports.length === 1 ? reports[0] : { version: 1, models: reports }, null, 2);
}
