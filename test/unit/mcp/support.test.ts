import { expect, test } from 'vitest';
import { serverProject } from './support';

test("the scripted server's log can be read at any point of its writing", () => {
  const { write, methods } = serverProject();
  const [first, second] = ['initialize', 'tools/list'].map((method) => `${JSON.stringify({ method })}\n`);
  const log = first + second;
  for (let length = 0; length < log.length; length++) {
    write('log', log.slice(0, length));
    expect(methods()).toEqual(length < first.length ? [] : ['initialize']);
  }
  write('log', log);
  expect(methods()).toEqual(['initialize', 'tools/list']);
});
