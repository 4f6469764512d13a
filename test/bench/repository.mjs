import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { node } from './lint.mjs';
import { CLI, interleaved, percentile } from './measure.mjs';

const ROUNDS = 5;
const PACKAGES = 20;
const TOOLS_IN_FILE = 3;
const SUBJECTS = ['invoice', 'parcel', 'route', 'driver', 'depot', 'customer', 'refund', 'tariff', 'van', 'shift'];
const VERBS = ['archive', 'create', 'list'];

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const script = (n) =>
  `import { step0 as before } from './part${n + 1}.js';\nimport { join } from 'node:path';\n\n` +
  times(
    20,
    (i) =>
      `export function step${i}(rows: Row[], limit = ${n}) {\n  const kept = rows.filter(({ size }) => size < limit);\n  return before(kept.map((row) => ({ ...row, path: join('/server', row.name) })));\n}\n`,
  ).join('\n');

const module = (n) =>
  `import os\nfrom .part${n + 1} import step0 as before\n\n` +
  times(
    20,
    (i) =>
      `def step${i}(rows: list, limit: int = ${n}):\n    """Keep the small rows."""\n    return before([os.path.join("/server", row.name) for row in rows if row.size < limit])\n`,
  ).join('\n');

const scriptTools = (subject) =>
  `import { z } from 'zod';\n\nexport function ${subject}Tools(server) {\n${VERBS.map(
    (verb) =>
      `  server.registerTool('${verb}_${subject}', { description: 'Use it to ${verb} a ${subject}.', inputSchema: { id: z.string().describe('Its number.') } }, async ({ id }) => send('${verb}', id));\n`,
  ).join('')}}\n`;

const moduleTools = (subject) =>
  `from .app import mcp\n\n${VERBS.map(
    (verb) =>
      `@mcp.tool()\ndef ${verb}_${subject}(id: str):\n    """Use it to ${verb} a ${subject}."""\n    return send("${verb}", id)\n`,
  ).join('\n')}`;

/** 250 files: code, its tests, data and prose. One package in four is a server, whose tools are in ten files. */
function filesOfPackage(index) {
  const isPython = index % 8 >= 4;
  const [ending, code, tools] = isPython ? ['py', module, moduleTools] : ['ts', script, scriptTools];
  const imports = SUBJECTS.map((each) => `import { ${each}Tools } from './${each}.js';\n${each}Tools(server);\n`);
  const server = [
    ...SUBJECTS.map((subject) => [`src/${subject}.${ending}`, tools(subject)]),
    isPython ? ['src/app.py', 'from fastmcp import FastMCP\nmcp = FastMCP()\n'] : ['src/main.ts', imports.join('')],
  ];
  const files = [
    isPython ? ['pyproject.toml', ''] : ['package.json', '{}'],
    ...(index % 4 === 0 ? server : []),
    ...times(40, (n) => [`tests/test_part${n}.${ending}`, code(n)]),
    ...times(20, (n) => [`data/${n}.json`, JSON.stringify(times(80, (id) => ({ id, name: `row ${id}` })))]),
    ...times(10, (n) => [`deploy/${n}.yaml`, times(40, (id) => `- name: job${id}\n  replicas: ${n}\n`).join('')]),
    ...times(20, (n) => [`docs/${n}.md`, '# Notes\n']),
  ];
  return [...files, ...times(250 - files.length, (n) => [`src/lib/part${n}.${ending}`, code(n)])];
}

export function writeRepository(root) {
  for (let index = 0; index < PACKAGES; index++) {
    for (const [name, text] of filesOfPackage(index)) {
      const path = join(root, `packages/p${index}`, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
  }
}

const READ_ALL =
  'for (const f of fs.readdirSync(process.argv[1], {recursive: true, withFileTypes: true})) if (f.isFile()) fs.readFileSync(path.join(f.parentPath, f.name), "utf8")';

export async function* repository(folder) {
  const root = join(folder, 'repository');
  writeRepository(root);
  const lint = () => {
    const summary = node(CLI, 'lint', root).subarray(-200).toString();
    if (!summary.includes(`${(PACKAGES / 4) * SUBJECTS.length * TOOLS_IN_FILE} tools`))
      throw new Error(`Not all was linted: ${summary}`);
  };
  const measured = await interleaved(ROUNDS, [() => node('-e', READ_ALL, root), lint]);
  const [againstMs, ms] = measured.map((each) => percentile(each, 0.5));
  yield { label: 'lint a repository of 5,000 files', ms, against: 'a process that reads them', againstMs, ratio: 12 };
}
