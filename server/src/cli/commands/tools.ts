import type { Target } from '../../config/names';
import { lintFile } from '../../lint/engine';
import { DEFAULT_SETTINGS } from '../../lint/settings';
import { SourceFile } from '../../base/syntax/source';
import { convertToolset, type Conversion } from '../../tools/convert/convert';
import { ToolReader } from '../../tools/readers/read';
import { EXIT, print, tell } from '../output';
import { toolsetFrom, type SourceOptions } from '../source';

interface ToolsOptions extends SourceOptions {
  as: Conversion;
}

/** What no conversion can mend, such as a name that the target refuses. */
function errorsLeft(json: string, target: Target): string[] {
  const file = new ToolReader().read(new SourceFile('converted.json', json));
  return lintFile(file, { ...DEFAULT_SETTINGS, targets: [target] })
    .filter(({ severity }) => severity === 'error')
    .map(({ tool, parameter, message }) => {
      const place = [tool?.spec.name, parameter].filter(Boolean).join('.');
      return `Still to fix${place && ` in \`${place}\``}: ${message}`;
    });
}

export async function tools(sources: string[], { as, ...options }: ToolsOptions): Promise<number> {
  const { toolset } = await toolsetFrom(sources, options);
  const { value, notes } = convertToolset(toolset, as);
  print(JSON.stringify(value, null, 2));
  for (const note of [...notes, ...errorsLeft(JSON.stringify(value), as === 'responses' ? 'openai' : as)]) tell(note);
  return EXIT.ok;
}
