import { dirname } from 'node:path';
import { isOnDisk } from '../base/files';
import { findProject, type Project } from '../config/project';

export function projectOf(path: string): Project {
  return findProject(isOnDisk(path) ? dirname(path) : process.cwd(), process.cwd());
}

export const projectHere = (): Project => findProject(process.cwd(), process.cwd());
