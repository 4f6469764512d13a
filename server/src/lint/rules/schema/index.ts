import type { Rule } from '../../rule';
import { duplicateName } from './duplicate-name';
import { enumTypeMismatch } from './enum-type-mismatch';
import { invalidDefault } from './invalid-default';
import { invalidSchema } from './invalid-schema';
import { invalidTool } from './invalid-tool';
import { unknownRequired } from './unknown-required';

export const SCHEMA_RULES: readonly Rule[] = [
  invalidTool,
  invalidSchema,
  unknownRequired,
  invalidDefault,
  enumTypeMismatch,
  duplicateName,
];
