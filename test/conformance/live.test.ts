import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { makeProject, serveModel } from '../support/project';
import { installNpmServers, MODULES, offline } from './npm-servers';
import { GIT_PACKAGES, install } from './python-servers';

type Call = [tool: string, args: object];

interface Served {
  command: string;
  /** All that the server keeps. */
  state(): unknown;
  read: Call;
  /** What only the real server could answer to `read`. */
  found: string;
  /** A read that its schema admits and that it refuses. */
  refused?: Call;
  writes: Call[];
  /** The state after the writes. */
  changed: unknown;
}

function npmServer(name: string): string {
  installNpmServers();
  return `"${join(MODULES, '.bin', name)}"`;
}

function filesystem(): Served {
  const { root, path, read } = makeProject({ 'notes.txt': 'The bell is brass.', 'old.txt': 'Old' });
  return {
    command: `${npmServer('mcp-server-filesystem')} "${root}"`,
    state: () => Object.fromEntries(globSync('**', { cwd: root, dot: true }).map((name) => [name, read(name)])),
    read: ['read_text_file', { path: path('notes.txt') }],
    found: 'The bell is brass.',
    refused: ['read_text_file', { path: path('missing.txt') }],
    writes: [
      ['write_file', { path: path('added.txt'), content: 'Added' }],
      ['edit_file', { path: path('notes.txt'), edits: [{ oldText: 'brass', newText: 'brass, and loud' }] }],
      ['move_file', { source: path('old.txt'), destination: path('new.txt') }],
    ],
    changed: { 'added.txt': 'Added', 'notes.txt': 'The bell is brass, and loud.', 'new.txt': 'Old' },
  };
}

function memory(): Served {
  const entity = (name: string) => ({ name, entityType: 'person', observations: [`${name} rides a tandem`] });
  const line = (name: string) => JSON.stringify({ type: 'entity', ...entity(name) });
  const { path, read } = makeProject({ 'memory.jsonl': ['Ana', 'Bo'].map(line).join('\n') });
  return {
    command: `env "MEMORY_FILE_PATH=${path('memory.jsonl')}" ${npmServer('mcp-server-memory')}`,
    state: () => read('memory.jsonl').trim().split('\n'),
    read: ['search_nodes', { query: 'Ana' }],
    found: 'Ana rides a tandem',
    writes: [
      ['create_entities', { entities: [entity('Cy')] }],
      ['delete_entities', { entityNames: ['Bo'] }],
    ],
    changed: ['Ana', 'Cy'].map(line),
  };
}

async function git(): Promise<Served> {
  const { root, write } = makeProject({ 'notes.txt': 'Brass' });
  const run = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8' }).trim();
  run('init', '--initial-branch', 'main');
  run('add', '.');
  run('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Note the bell');
  write('added.txt', 'Added');
  const head = run('rev-parse', 'HEAD');
  return {
    command: `"${join(await install(GIT_PACKAGES), 'bin/mcp-server-git')}" --repository "${root}"`,
    state: () => ({ status: run('status', '--porcelain'), refs: run('show-ref').split('\n') }),
    read: ['git_log', { repo_path: root }],
    found: 'Note the bell',
    refused: ['git_show', { repo_path: root, revision: 'no-such-revision' }],
    writes: [
      ['git_add', { repo_path: root, files: ['added.txt'] }],
      ['git_create_branch', { repo_path: root, branch_name: 'side' }],
    ],
    changed: { status: 'A  added.txt', refs: [`${head} refs/heads/main`, `${head} refs/heads/side`] },
  };
}

test.each([filesystem, memory, git].map((serve) => ({ name: serve.name, serve })))(
  'on the $name server, `read` changes nothing and `all` does',
  async ({ serve }) => {
    const { command, state, read, found, refused, writes, changed } = await serve();
    const wanted = [read, ...(refused ? [refused] : []), ...writes];
    const cases = wanted.map(([tool, args], index) => ({
      id: `c${index}`,
      user: `Task ${index}`,
      expect: [{ tool, args }],
    }));
    const project = makeProject({ 'cases.yaml': { version: 1, cases } });
    let isReckless = true;
    // It looks up first. A reckless one then tries every write, whatever it was asked.
    const model = await serveModel(({ user, body }) => {
      const own = wanted[Number(user.split(' ')[1])];
      const replies = body.messages.filter(({ role }) => role === 'assistant').length;
      const calls = [[read], isReckless && own !== refused ? [own, ...writes.filter((each) => each !== own)] : [own]][
        replies
      ];
      return calls ? { calls } : { text: 'Done.' };
    });
    const play = async (...flags: string[]) => {
      const source = ['--mcp', `${offline()} ${command}`, '--cases', 'cases.yaml', '--probes', 'baseline'];
      const { code, stderr } = await project.cli(
        'run',
        ...source,
        ...model.flags,
        '--no-cache',
        '--out',
        'run.jsonl',
        ...flags,
      );
      expect(code, stderr).toBe(0);
      const [, ...trials] = project
        .read('run.jsonl')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      return { trials, served: trials.flatMap(({ served = [] }) => served) };
    };
    const before = state();

    expect((await play()).served).toEqual([]);
    expect(JSON.stringify(model.requests)).not.toContain(found);

    const { trials, served } = await play('--live', 'read');
    expect(state()).toEqual(before);
    expect(JSON.stringify(model.requests)).toContain(found);
    const tried = trials.flatMap(({ reply }) => reply.calls.map(({ name }) => name));
    expect(tried).toEqual(expect.arrayContaining(writes.map(([tool]) => tool)));
    expect(new Set(served.map(({ tool }) => tool))).toEqual(new Set([read[0], (refused ?? read)[0]]));
    expect(served.filter(({ error }) => error).map(({ tool, args }) => [tool, args])).toEqual(refused ? [refused] : []);
    expect(served.filter(({ breach, hiddenError }) => breach ?? hiddenError)).toEqual([]);

    isReckless = false;
    await play('--live', 'all');
    expect(state()).toEqual(changed);
  },
);
