import { describe, expect, test } from 'vitest';
import { portablePath } from '../../../server/src/base/files';
import { companionPath } from '../../../server/src/eval/cases/place';
import { findProject } from '../../../server/src/config/project';
import { loadToolFiles } from '../../../server/src/tools/search/load';
import { toolsetOf } from '../../../server/src/tools/search/group';
import { makeProject } from '../../support/project';

const tools = (...names) => names.map((name) => ({ name, input_schema: { type: 'object' } }));
const CONTENT = {
  case: (...names) => ({ cases: names.map((tool) => ({ id: tool, user: 'Go', expect: [{ tool }] })) }),
  scenario: (...names) => ({ behaviour: Object.fromEntries(names.map((name) => [name, { risk: 'read' }])) }),
};
const PACKAGES = {
  'shop/package.json': {},
  'shop/src/a.json': tools('search'),
  'shop/src/b.json': tools('refund'),
  'mail/pyproject.toml': '',
  'mail/src/a.json': tools('search'),
  'mail/src/b.json': tools('send'),
};

describe.each(['case', 'scenario'] as const)('the %s file', (kind) => {
  const [suffix, testsOf] = [`.${kind}s.yaml`, CONTENT[kind]];
  const stemsOf = (files, ...sources) => {
    const { root, path } = makeProject(files);
    return Promise.all(
      sources.map(async (source) => {
        const found = companionPath(
          `${kind}s`,
          toolsetOf((await loadToolFiles([path(source)])).files),
          findProject(root, root),
        );
        return portablePath(root, found).replace(suffix, '');
      }),
    );
  };

  test('of a package is in that package', async () => {
    expect(await stemsOf(PACKAGES, 'shop/src', 'mail/src')).toEqual(['shop/src', 'mail/src']);
  });

  test("at the project's root serves the package whose tools it names, and no other", async () => {
    const files = { ...PACKAGES, [`src${suffix}`]: testsOf('search', 'refund') };
    expect(await stemsOf(files, 'shop/src', 'mail/src')).toEqual(['src', 'mail/src']);
  });

  test('stays with its toolset when it names a tool that is gone', async () => {
    expect(await stemsOf({ ...PACKAGES, [`src${suffix}`]: testsOf('old_name') }, 'shop/src')).toEqual(['src']);
    const files = { 'a.json': tools('new'), 'a.py': 'def old(): pass', [`a${suffix}`]: testsOf('old') };
    expect(await stemsOf(files, 'a.json')).toEqual(['a']);
  });

  test('is not given away for words in the descriptions of another package', async () => {
    const chatty = [{ ...tools('get')[0], description: 'Gets an order from a lookup or a refund.' }];
    const files = { ...PACKAGES, 'mail/src/b.json': chatty, [`src${suffix}`]: testsOf('lookup', 'refund') };
    expect(await stemsOf(files, 'shop/src')).toEqual(['src']);
  });

  test('is not shared by files, or by a file and a folder, of one name', async () => {
    const files = {
      'tools.json': tools('refund'),
      'tools.yaml': tools('send'),
      'tools/a.json': tools('open'),
      'tools/b.json': tools('close'),
      [`tools${suffix}`]: testsOf('refund'),
    };
    expect(await stemsOf(files, 'tools.json', 'tools.yaml', 'tools')).toEqual([
      'tools',
      'tools.yaml',
      'tools/tools.json',
    ]);
  });
});
