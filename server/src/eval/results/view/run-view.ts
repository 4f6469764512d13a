import type { RunReport } from '../run-report';
import { hasContent, type Section } from './section';
import { caveats, guessedSideEffects, notRun } from './sections/caveats';
import { regression } from './sections/comparison';
import { controls, noRoomForGain } from './sections/controls';
import { conversationCalls, conversationSections } from './sections/conversations';
import { reliability, usage } from './sections/facts';
import { failedCalls, failedSuiteCalls } from './sections/failures';
import { gates, pooledGate } from './sections/gates';
import { heading } from './sections/heading';
import { serverFaults, serverResults } from './sections/live';
import { modelSections } from './sections/models';
import { probeSections } from './sections/probes';
import { ambiguities, disputedCases, falseClaims, unheededReviewer } from './sections/review';
import { categories, configurations, failureKinds, officialScores } from './sections/suite';
import { confusion, parameters, skills, toolSections, triedFirst, unaskedArguments } from './sections/tools';

/** What is shown of a run, in the order in which it is read. A wide panel sets the first two lists side by side. */
interface RunView {
  heading: Section;
  /** With what qualifies them. */
  verdicts: Section[];
  figures: Section[];
  details: Section[];
}

type Layout = Record<Exclude<keyof RunView, 'heading'>, ((report: RunReport) => Section | Section[])[]>;

const OF_TOOLSET: Layout = {
  verdicts: [gates, regression, caveats, disputedCases, unheededReviewer, noRoomForGain],
  figures: [conversationSections, toolSections, skills, conversationCalls, serverResults],
  details: [
    serverFaults,
    ambiguities,
    confusion,
    triedFirst,
    parameters,
    unaskedArguments,
    failedCalls,
    falseClaims,
    probeSections,
    controls,
    reliability,
    usage,
    guessedSideEffects,
    notRun,
  ],
};

/** A suite's own scores lead. The gate comes last, lest its pooled rate be taken for one of them. */
const OF_SUITE: Layout = {
  verdicts: [officialScores, regression, caveats, failureKinds],
  figures: [categories, configurations],
  details: [failedSuiteCalls, reliability, usage, pooledGate],
};

export function runView(report: RunReport): RunView {
  const layout = report.suite ? OF_SUITE : OF_TOOLSET;
  const part = (name: keyof Layout): Section[] =>
    layout[name].flatMap((describe) => describe(report)).filter(hasContent);
  return { heading: heading(report), verdicts: part('verdicts'), figures: part('figures'), details: part('details') };
}

/** Several runs as one list, which starts by comparing them. */
export function sectionsOf(reports: readonly RunReport[]): Section[] {
  const own = reports
    .map(runView)
    .flatMap((view) => [view.heading, ...view.verdicts, ...view.figures, ...view.details]);
  return [...modelSections(reports), ...own];
}
