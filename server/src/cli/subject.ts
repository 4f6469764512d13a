import { resolve } from 'node:path';
import { openSubject, type Subject } from '../benchmark/subject';
import { toolsetFrom } from './source';

export function subjectOf(sources: readonly string[], casePath?: string): Subject {
  const { toolset, project } = toolsetFrom(sources);
  return openSubject(toolset, project, casePath && resolve(casePath));
}
