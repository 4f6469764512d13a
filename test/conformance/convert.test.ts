import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/base/syntax/source';
import { CONVERSIONS, convertTools } from '../../server/src/tools/convert/convert';
import { loadToolFiles } from '../../server/src/tools/search/load';
import { definitionOf } from '../../server/src/tools/portable';
import { ToolReader } from '../../server/src/tools/readers/read';
import { propertyNames } from '../../server/src/base/schema/schema';
import { lint } from '../support/lint';
import { data } from './shared';

const outline = ({ spec }) => [spec.name, spec.description, propertyNames(definitionOf(spec).parameters)];

test.each(CONVERSIONS)('real toolsets as %s read back the same, and have no errors', async (as) => {
  const errors = (await loadToolFiles([data('toolsets')])).files.flatMap(({ tools }) => {
    const { value } = convertTools(
      tools.map(({ spec }) => spec),
      as,
    );
    const back = new ToolReader().read(new SourceFile('t.json', JSON.stringify(value)));
    expect(back.tools.map(outline)).toEqual(tools.map(outline));
    return lint(value, as === 'responses' ? 'openai' : as).filter((line) => line.startsWith('error'));
  });
  expect(errors).toEqual([]);
});
