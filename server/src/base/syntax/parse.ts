import { MAX_FILE_BYTES } from '../files';
import { parseJson } from './json';
import type { SourceFile } from './source';
import type { Lists, SyntaxTree } from './tree';
import { parseYaml } from './yaml';

export function parseSource({ text, language }: SourceFile, lists?: Lists): SyntaxTree {
  if (text.length > MAX_FILE_BYTES) {
    const message = `This file is over the limit of ${MAX_FILE_BYTES / 1024 / 1024} MB.`;
    return { root: undefined, problems: [{ offset: 0, length: 1, message }] };
  }
  return language === 'yaml' ? parseYaml(text, lists) : parseJson(text, lists);
}
