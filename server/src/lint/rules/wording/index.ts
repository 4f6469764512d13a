import type { Rule } from '../../rule';
import { conditionInProse } from './condition-in-prose';
import { confusableTools } from './confusable-tools';
import { contradictingAnnotation } from './contradicting-annotation';
import { contradictingDescription } from './contradicting-description';
import { deprecatedTool } from './deprecated-tool';
import { inconsistentMeasure } from './inconsistent-measure';
import { inconsistentNaming } from './inconsistent-naming';
import { limitInProse } from './limit-in-prose';
import { missingDescription } from './missing-description';
import { missingEnum } from './missing-enum';
import { missingParameterDescription } from './missing-parameter-description';
import { overlappingTools } from './overlapping-tools';
import { placeholderDescription } from './placeholder-description';
import { repeatedText } from './repeated-text';
import { steeringText } from './steering-text';
import { tokenWeight } from './token-weight';
import { tooManyTools } from './too-many-tools';
import { unknownMention } from './unknown-mention';
import { unstatedFormat } from './unstated-format';
import { unstatedUnit } from './unstated-unit';

export const WORDING_RULES: readonly Rule[] = [
  missingDescription,
  missingParameterDescription,
  placeholderDescription,
  confusableTools,
  overlappingTools,
  unstatedUnit,
  unstatedFormat,
  missingEnum,
  limitInProse,
  conditionInProse,
  contradictingDescription,
  unknownMention,
  inconsistentNaming,
  inconsistentMeasure,
  deprecatedTool,
  steeringText,
  repeatedText,
  contradictingAnnotation,
  tooManyTools,
  tokenWeight,
];
