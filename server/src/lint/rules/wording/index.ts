import type { Rule } from '../../rule';
import { confusableTools } from './confusable-tools';
import { missingDescription } from './missing-description';
import { missingParameterDescription } from './missing-parameter-description';

export const WORDING_RULES: readonly Rule[] = [missingDescription, missingParameterDescription, confusableTools];
