import type { Finding } from '../lint/engine';

export interface LintedFile {
  path: string;
  tools: number;
  /** How many of those have a part that is known only when their code runs. */
  partial?: number;
  findings: Finding[];
}
