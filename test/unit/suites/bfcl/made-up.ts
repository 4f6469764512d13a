import { makeProject } from '../../../support/project';

export const jsonLines = (...rows: unknown[]) =>
  rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n');

const doc = (name: string, properties: object, required: string[] = []) => ({
  name,
  description: 'Does it.',
  parameters: { type: 'dict', properties, required },
});

export const row = (id: string, ...docs: object[]) => ({
  id,
  question: [[{ role: 'user', content: 'Go.' }]],
  function: docs,
});

export const BAKE = doc(
  'oven.bake',
  {
    minutes: { type: 'integer' },
    heat: { type: 'float', description: 'In degrees.' },
    dish: { type: 'string' },
    racks: { type: 'array', items: { type: 'integer' } },
    fan: { type: 'dict', properties: { mode: { type: 'any' } } },
    steps: { type: 'array', items: { type: 'dict' } },
  },
  ['minutes'],
);

const FILES = {
  'BFCL_v4_simple_python.json': jsonLines(row('simple_python_0', BAKE)),
  'possible_answer/BFCL_v4_simple_python.json': `{"id": "simple_python_0", "ground_truth": [{"oven.bake": {
    "minutes": [5], "heat": ["", 180.0], "dish": ["Rye bread", ""], "racks": [[1, 2], ""],
    "fan": ["", {"mode": ["low"]}], "steps": ["", [{"act": ["turn"]}]]}}]}`.replaceAll('\n', ''),
  'BFCL_v4_simple_java.json': jsonLines(
    row('simple_java_0', doc('Oven.load', { trays: { type: 'ArrayList', items: { type: 'long' } } })),
  ),
  'possible_answer/BFCL_v4_simple_java.json': jsonLines({
    id: 'simple_java_0',
    ground_truth: [{ 'Oven.load': { trays: [[1, 2]] } }],
  }),
  'BFCL_v4_parallel.json': jsonLines(row('parallel_0', BAKE)),
  'possible_answer/BFCL_v4_parallel.json': jsonLines({
    id: 'parallel_0',
    ground_truth: [{ 'oven.bake': { minutes: [1, 2] } }, { 'oven.bake': { minutes: [1] } }],
  }),
  'BFCL_v4_irrelevance.json': jsonLines(row('irrelevance_0', BAKE)),
  'BFCL_v4_live_relevance.json': jsonLines(row('live_relevance_0-0-0', BAKE)),
  'BFCL_v4_format_sensitivity.json': { parallel: ['parallel_0'] },
};

/** A small data set in upstream's layout. */
export function makeData(changed: Record<string, unknown> = {}, under = '') {
  return makeProject(
    Object.fromEntries(Object.entries({ ...FILES, ...changed }).map(([name, content]) => [under + name, content])),
  );
}
