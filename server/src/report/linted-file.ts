import type { Finding } from '../lint/engine';

export interface LintedFile {
  path: string;
  tools: number;
  findings: Finding[];
}
