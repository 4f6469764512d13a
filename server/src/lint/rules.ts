import type { Rule } from './rule';
import { confusableTools } from './rules/confusable-tools';
import { duplicateName } from './rules/duplicate-name';
import { enumTypeMismatch } from './rules/enum-type-mismatch';
import { invalidDefault } from './rules/invalid-default';
import { invalidSchema } from './rules/invalid-schema';
import { invalidTool } from './rules/invalid-tool';
import { missingDescription } from './rules/missing-description';
import { missingParameterDescription } from './rules/missing-parameter-description';
import { unknownRequired } from './rules/unknown-required';

export const RULES: readonly Rule[] = [
  invalidTool,
  invalidSchema,
  unknownRequired,
  invalidDefault,
  enumTypeMismatch,
  duplicateName,
  missingDescription,
  missingParameterDescription,
  confusableTools,
];
