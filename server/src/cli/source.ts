import { dirname, resolve } from 'node:path';
import { openSubject, type Subject } from '../benchmark/subject';
import { findProject } from '../config/project';
import { loadToolFiles, toolsetOf } from '../toolset/load';
import { tell } from './output';

export function subjectOf(sources: readonly string[], casePath?: string): Subject {
  const { files, skipped } = loadToolFiles(sources);
  for (const reason of skipped) tell(`Skipped: ${reason}`);
  const toolset = toolsetOf(files);
  const project = findProject(dirname(toolset.files[0]?.source.path ?? ''), process.cwd());
  return openSubject(toolset, project, casePath && resolve(casePath));
}
