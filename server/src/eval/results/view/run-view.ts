import type { RunReport } from '../run-report';
import { hasContent, type Section } from './section';
import {
  conversationCalls,
  failedConversations,
  safety,
  scenarios,
  unclearConversations,
  violations,
} from './sections/conversations';
import { confusion, failedCalls, parametersSection, schemaTools, toolsSection } from './sections/failures';
import { gateSections } from './sections/gates';
import { modelSections } from './sections/models';
import { errors, forced, heading, notRun, reliability, skills } from './sections/overview';
import {
  abstainSection,
  formatSection,
  otherProbes,
  promptSection,
  remediesSection,
  scaleSection,
} from './sections/probes';
import { guessedSideEffects } from './sections/side-effects';
import { suiteSections } from './sections/suite';

/** The verdict, then what qualifies it, then what to fix, then the other figures. */
const ORDER: ((report: RunReport) => Section | Section[])[] = [
  ...[heading, gateSections],
  ...[errors, forced],
  ...[scenarios, violations, safety, failedConversations, unclearConversations, conversationCalls],
  ...[toolsSection, schemaTools, confusion, parametersSection, failedCalls],
  ...[
    skills,
    abstainSection,
    formatSection,
    scaleSection,
    remediesSection,
    promptSection,
    otherProbes,
    reliability,
    guessedSideEffects,
    notRun,
  ],
];

/** A suite's own scores lead. The gate comes last, lest its pooled rate be taken for one of them. */
const SUITE_ORDER: typeof ORDER = [heading, errors, forced, suiteSections, failedCalls, reliability, gateSections];

/** What the text and Markdown reports say. */
export function sectionsOf(reports: readonly RunReport[]): Section[] {
  const own = reports.flatMap((report) => (report.suite ? SUITE_ORDER : ORDER).flatMap((describe) => describe(report)));
  return [...modelSections(reports), ...own].filter(hasContent).map(withoutEmptyColumns);
}

function withoutEmptyColumns({ table, ...section }: Section): Section {
  if (!table || table.rows.length === 0) return section;
  const used = (row: typeof table.head): typeof row =>
    row.filter((_, column) => table.rows.some((each) => each[column] !== ''));
  return { ...section, table: { head: used(table.head), rows: table.rows.map(used) } };
}
