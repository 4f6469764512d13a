import { lintFile } from '../../server/src/lint/engine';
import type { LintSettings } from '../../server/src/lint/rule';
import { DEFAULT_SETTINGS } from '../../server/src/lint/settings';
import { SourceFile } from '../../server/src/base/syntax/source';
import { ToolReader } from '../../server/src/tools/readers/read';

/** All findings of a file, each as "severity rule «the text it marks» message". */
export function lintText(text: string, path = 'tools.json', settings: Partial<LintSettings> = {}) {
  const lines = text.split('\n');
  return lintFile(new ToolReader().read(new SourceFile(path, text)), { ...DEFAULT_SETTINGS, ...settings }).map(
    ({ severity, rule, message, range: { start, end } }) =>
      `${severity} ${rule} «${lines[start.line].slice(start.character, end.line === start.line ? end.character : undefined)}» ${message}`,
  );
}

export const lint = (file: unknown, ...targets: LintSettings['targets']) =>
  lintText(JSON.stringify(file), 'tools.json', { targets });

export const tool = (name: string, description: string, properties = {}, more = {}) => ({
  name,
  description,
  input_schema: { type: 'object', properties, ...more },
});

/** A sound tool but for this one parameter, `x`. */
export const withParameter = (schema: object, more = {}) => [
  tool(
    'water_plants',
    'Start the sprinklers in the garden.',
    { x: { description: 'The flower bed.', ...schema } },
    more,
  ),
];
