import { groupBy } from '../../base/collections';
import { byUrgency, evidenceKey, type Evidence } from '../../eval/results/evidence';
import { isOfServer } from '../../eval/results/live/evidence';
import { isFromLogs } from '../../eval/results/logged';
import { isRemark } from '../../eval/results/remarks';
import { locate, locateList, locateParameter, type Place } from '../../tools/locate';
import { hasOutputChanged } from '../../tools/output-digest';
import type { Tool } from '../../tools/toolset';
import { distinctRuns, type ChosenRuns } from './choose';
import type { Digest } from './digest';
import type { MeasuredTools } from './measured-tools';

const MAX_OWN_MARKS = 3;
/** On a tool that was chosen instead of others. */
const MAX_RIVAL_MARKS = 2;
const MAX_SERVER_MARKS = 5;

/** Evidence, at a place in the text as it is now. */
export interface Mark {
  evidence: Evidence;
  run: Digest;
  /** The tool that it stands on. Absent for the toolset as a whole. */
  tool?: Tool;
  /** The other tool of a confusion. */
  rival?: Tool;
  place: Place;
  /** What has changed since the run, if anything has. */
  stale?: 'definition' | 'case';
  onDrafts: boolean;
}

/** A run of one tool's cases has no request in which no call is right, and an ambiguous tool may have no case. */
export function needsWholeRun({ tool, kind }: Evidence): boolean {
  return tool === undefined || kind === 'unwanted-call' || kind === 'ambiguity';
}

/** What the chosen runs show, each for what it speaks for. A failure that two of them show is told once. */
function chosenEvidence(chosen: ChosenRuns): { evidence: Evidence; run: Digest }[] {
  const { runs, whole, ofProbes } = chosen;
  const ownerOf = (evidence: Evidence): string | undefined => (needsWholeRun(evidence) ? undefined : evidence.tool);
  const all = distinctRuns(chosen).flatMap((run) => run.evidence.map((evidence) => ({ evidence, run })));
  const main = all.filter(({ evidence, run }) => {
    const tool = ownerOf(evidence);
    return !isOfServer(evidence) && (tool === undefined ? whole : runs.get(tool)) === run;
  });
  const kept = all.filter(({ evidence, run }) =>
    ofProbes.some(
      (each) => each.run === run && each.tool === ownerOf(evidence) && evidence.probes.includes(each.probe),
    ),
  );
  return [...groupBy([...main, ...kept], ({ evidence }) => evidenceKey(evidence)).values()].flatMap(
    (same) => same[0] ?? [],
  );
}

/** Every piece of evidence that has a place, the most urgent first. A confusion stands on both tools. */
export function marksOf(measured: MeasuredTools): Mark[] {
  const { tools, accepted, changed, hasChanged, logs } = measured;
  const staleness = ({ cases }: Evidence, run: Digest, names: string[]): Mark['stale'] => {
    if (names.some((name) => hasChanged(name, run))) return 'definition';
    return cases.some((id) => changed.get(run)?.has(id)) ? 'case' : undefined;
  };
  const mark = (evidence: Evidence, run: Digest, names: string[]): Omit<Mark, 'place'> => ({
    evidence,
    run,
    stale: staleness(evidence, run, names),
    onDrafts: evidence.onDrafts && !evidence.cases.every((id) => accepted.has(id)),
  });

  const logged = logs?.evidence.map((evidence) => ({ evidence, run: logs })) ?? [];
  const all = [...chosenEvidence(measured), ...logged].flatMap(({ evidence, run }): Mark[] => {
    const { tool: name, called, parameter, kind } = evidence;
    if (evidence.blames) return [];
    if (name === undefined) {
      const first = [...tools.values()].at(-1);
      return first ? [{ ...mark(evidence, run, [...run.definitions.keys()]), place: locateList(first) }] : [];
    }
    const tool = tools.get(name);
    if (!tool) return [];
    const chosen = kind === 'unknown-tool' ? undefined : called;
    const rival = chosen === undefined ? undefined : tools.get(chosen);
    const own = mark(evidence, run, chosen === undefined ? [name] : [name, chosen]);
    if (kind === 'output-schema') {
      const stale = hasOutputChanged(tool, run.outputs.get(name)) ? 'definition' : own.stale;
      return [{ ...own, stale, tool, place: locate(tool, ['outputSchema'], 'key') }];
    }
    return [
      { ...own, tool, rival, place: locateParameter(tool, parameter?.replace(/\/\*(?=\/|$)/g, '/0')) },
      ...(rival ? [{ ...own, tool: rival, rival: tool, place: locateParameter(rival) }] : []),
    ];
  });
  return all.sort((a, b) => byUrgency(a.evidence, b.evidence));
}

/** The few that are worth a squiggle. The panel has the rest. */
export function shownMarks(marks: readonly Mark[]): Mark[] {
  const isOwn = ({ evidence, tool }: Mark): boolean => evidence.tool === tool?.spec.name;
  const firstOfEach = (some: Mark[], count: number): Mark[] =>
    [...groupBy(some, ({ tool }) => tool).values()].flatMap((own) => own.slice(0, count));
  const worthy = marks.filter(
    ({ stale, evidence }) => !isRemark(evidence) && !isOfServer(evidence) && (!stale || evidence.strength !== 'slight'),
  );
  return [
    // They take no failure's place, and lapse with an edit.
    ...marks.filter(({ stale, evidence }) => isRemark(evidence) && !stale),
    ...firstOfEach(
      marks.filter(({ evidence }) => isOfServer(evidence)),
      MAX_SERVER_MARKS,
    ),
    ...firstOfEach(
      worthy.filter((mark) => isOwn(mark) && !isFromLogs(mark.evidence)),
      MAX_OWN_MARKS,
    ),
    ...firstOfEach(
      worthy.filter(({ evidence }) => isFromLogs(evidence)),
      MAX_OWN_MARKS,
    ),
    ...firstOfEach(
      worthy.filter((mark) => !isOwn(mark)),
      MAX_RIVAL_MARKS,
    ),
  ];
}
