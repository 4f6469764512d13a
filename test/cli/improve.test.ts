import { describe, expect, it } from 'vitest';
import { EDITS, improvableShop, shopFiles, type EditName } from '../support/improvable';
import { makeProject, serveModel } from '../support/project';

const OLD = 'Look up information about an order.';

async function afterRun(...edits: EditName[]) {
  const project = makeProject(shopFiles());
  const { flags, url, requests } = await serveModel(improvableShop(...edits).script);
  await project.cli('run', 'tools.json', ...flags, '--probes', 'baseline', '--out', 'runs/first.jsonl');
  requests.length = 0;
  const improve = (...args: string[]) => project.cli('improve', 'runs/first.jsonl', '--base-url', url, ...args);
  return { project, requests, improve, source: project.read('tools.json') };
}

describe('toolgauge improve', () => {
  it("takes the run's model and worst tool, tells the cost first, and writes nothing", async () => {
    const { improve, project, source } = await afterRun('helpful');
    const { code, stdout, stderr } = await improve();
    expect(code).toBe(0);
    expect(stderr).toMatch(/^Improving `track_order` on \d+ cases: \d+ requests/);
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
