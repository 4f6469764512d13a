import type { RunReport } from '../../../../server/src/eval/results/run-report';
import type { Section } from '../../../../server/src/eval/results/view/section';

export interface SectionProps {
  section: Section;
  /** What the section was made from, for its chart. */
  report: RunReport;
}
