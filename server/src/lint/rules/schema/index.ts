import type { Rule } from '../../rule';
import { danglingRef } from './dangling-ref';
import { duplicateKey } from './duplicate-key';
import { duplicateName } from './duplicate-name';
import { enumTypeMismatch } from './enum-type-mismatch';
import { invalidDefault } from './invalid-default';
import { invalidExample } from './invalid-example';
import { invalidSchema } from './invalid-schema';
import { invalidTool } from './invalid-tool';
import { leakedParameter } from './leaked-parameter';
import { looseNumber } from './loose-number';
import { misplacedKeyword } from './misplaced-keyword';
import { requiredWithDefault } from './required-with-default';
import { unanchoredPattern } from './unanchored-pattern';
import { uncheckableSchema } from './uncheckable-schema';
import { unknownKeyword } from './unknown-keyword';
import { unknownRequired } from './unknown-required';
import { unsafeInteger } from './unsafe-integer';
import { unsatisfiableSchema } from './unsatisfiable-schema';
import { untypedParameter } from './untyped-parameter';
import { unusedDefinition } from './unused-definition';

export const SCHEMA_RULES: readonly Rule[] = [
  invalidTool,
  invalidSchema,
  unknownRequired,
  duplicateName,
  duplicateKey,
  unsatisfiableSchema,
  uncheckableSchema,
  enumTypeMismatch,
  invalidDefault,
  invalidExample,
  danglingRef,
  unusedDefinition,
  unknownKeyword,
  misplacedKeyword,
  untypedParameter,
  leakedParameter,
  unanchoredPattern,
  requiredWithDefault,
  unsafeInteger,
  looseNumber,
];
