import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { lintFile, type Finding } from '../lint/engine';
import type { ToolFile } from '../toolset/toolset';
import { uriOf } from './workspace';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

function diagnosticOf({ rule, severity, message, range, related }: Finding): Diagnostic {
  return {
    source: 'toolgauge',
    code: rule,
    severity: SEVERITIES[severity],
    message,
    range,
    relatedInformation: related?.map((each) => ({
      location: { uri: uriOf(each.path), range: each.range },
      message: each.message,
    })),
  };
}

export function diagnosticsOf(file: ToolFile): Diagnostic[] {
  return lintFile(file).map(diagnosticOf);
}
