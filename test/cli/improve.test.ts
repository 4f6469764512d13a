import { symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EDITS, improvableShop, isProposing, shopFiles, type EditName } from '../support/improvable';
import { makeProject, runCommandsInProcess, serveModel } from '../support/project';

runCommandsInProcess();

const OLD = 'Look up information about an order.';

async function afterRun(...edits: EditName[]) {
  const project = makeProject(shopFiles());
  const { flags, url, requests } = await serveModel(improvableShop(...edits).script);
  await project.cli('run', 'tools.json', ...flags, '--probes', 'baseline', '--out', 'runs/first.jsonl');
  requests.length = 0;
  const improve = (...args: string[]) => project.cli('improve', 'runs/first.jsonl', '--base-url', url, ...args);
  const alter = (change: (header) => void) => {
    const [first, ...trials] = project.read('runs/first.jsonl').split('\n');
    const header = JSON.parse(first!);
    change(header);
    project.write('runs/first.jsonl', [JSON.stringify(header), ...trials].join('\n'));
  };
  return { project, requests, url, alter, improve, source: project.read('tools.json') };
}

describe('toolgauge improve', () => {
  it("takes the run's model and worst tool, tells the cost first, and writes nothing", async () => {
    const { improve, project, source } = await afterRun('helpful');
    const { code, stdout, stderr } = await improve();
    expect(code).toBe(0);
    expect(stderr).toMatch(/^Improving `track_order` with `openai:scripted` on \d+ cases: \d+ requests/);
    expect(stdout).toContain('Edit 1: better');
    expect(stdout).toContain(`- ${OLD}\n    + ${EDITS.helpful}`);
    expect(project.read('tools.json')).toBe(source);
  });

  it('writes the edit that came out better, and then says that the run is of another definition', async () => {
    const { improve, project, source, requests } = await afterRun('stealing', 'helpful');
    const { improvements } = (await improve('--write', '--format', 'json')).json();
    expect(improvements).toMatchObject([{ written: 0, candidates: [{ outcome: 'better' }, { outcome: 'worse' }] }]);
    expect(project.read('tools.json')).toBe(source.replace(OLD, EDITS.helpful));

    requests.length = 0;
    const again = await improve('--dry-run', '--format', 'json');
    expect(again.stderr).toContain('`track_order` has changed since the run');
    expect(again.json().cases).toBeGreaterThanOrEqual(30);
    expect(requests).toEqual([]);
  });

  it('accepts the edit that it showed at no cost, and proposes anew without the cache', async () => {
    const { improve, project, source, requests } = await afterRun('helpful');
    const shown = await improve();
    expect(shown.stderr).toContain('the same command with --write');
    requests.length = 0;
    await improve('--no-cache', '--max-requests', '1');
    expect(requests.splice(0).filter(isProposing)).toHaveLength(1);
    expect((await improve('--write')).stdout).toBe(shown.stdout);
    expect(requests).toEqual([]);
    expect(project.read('tools.json')).toBe(source.replace(OLD, EDITS.helpful));
  });

  it('adds cases to an inconclusive result', async () => {
    const { improve, requests } = await afterRun('useless');
    const first = await improve('--format', 'json');
    expect(first.stderr).toContain('--looks 2');
    const second = await improve('--format', 'json', '--looks', '2');
    expect(second.json().improvements[0].cases).toBe(first.json().improvements[0].cases * 2);
    expect(requests.filter(isProposing)).toHaveLength(1);
  });

  it('follows no path of a run file out of the project', async () => {
    const { improve, project, alter, requests } = await afterRun('helpful');
    const other = makeProject(shopFiles());
    symlinkSync(other.root, project.path('link'), 'junction');
    const away = relative(project.root, other.root);
    for (const [file, caseFile] of [
      [other.path('tools.json'), 'tools.cases.yaml'],
      ['link/tools.json', 'tools.cases.yaml'],
      [`${away}/tools.json`, 'tools.cases.yaml'],
      [other.path('tools.json').slice(1), 'tools.cases.yaml'],
      ['tools.json', `${away}/tools.cases.yaml`],
    ]) {
      alter((header) => Object.assign(header, { caseFile, toolset: { ...header.toolset, files: [file] } }));
      const { code, stderr } = await improve('--write');
      expect([code, stderr]).toEqual([2, expect.stringMatching(/outside the project|is not here/)]);
    }
    expect(requests).toEqual([]);
  });

  it('lets no run file choose the key that is sent', async () => {
    const { project, alter, url, requests } = await afterRun('helpful');
    for (const [model, key] of [
      ['openai:dear', ''],
      ['anthropic:scripted', 'fake'],
    ]) {
      alter((header) => (header.model = model));
      const { ended } = project.start(['improve', 'runs/first.jsonl', '--base-url', url], { ANTHROPIC_API_KEY: key! });
      expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining('with --model') });
    }
    expect(requests).toEqual([]);
  });

  it('writes no other edit', async () => {
    const { improve, project, source } = await afterRun('useless', 'stealing');
    expect(await improve('--write')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('No edit came out better'),
    });
    expect(project.read('tools.json')).toBe(source);
  });

  it('gives no verdict once a cap is reached', async () => {
    const { improve, requests } = await afterRun('helpful');
    expect(await improve('--write', '--max-requests', '30')).toMatchObject({ code: 3, stdout: '' });
    expect(requests).toHaveLength(30);
  });

  it('refuses bad input before it sends anything', async () => {
    const { improve, project, requests } = await afterRun();
    const refused = (text: string) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(await improve('--tool', 'track_orders')).toMatchObject(refused('Did you mean `track_order`?'));
    expect(await improve('--tool', 'book_repair')).toMatchObject(refused('did not fail in this run'));
    const elsewhere = makeProject({ 'run.jsonl': project.read('runs/first.jsonl') });
    expect(await elsewhere.cli('improve', 'run.jsonl', '--dry-run')).toMatchObject(
      refused('tools.json, which is not here'),
    );
    expect(requests).toEqual([]);
  });
});
