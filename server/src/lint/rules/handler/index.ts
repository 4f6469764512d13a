import type { Rule } from '../../rule';
import { defaultMismatch } from './default-mismatch';
import { refusedValue } from './refused-value';
import { undeclaredKey } from './undeclared-key';
import { undispatchedTool } from './undispatched-tool';
import { unreadParameter } from './unread-parameter';

export const HANDLER_RULES: readonly Rule[] = [
  unreadParameter,
  undeclaredKey,
  refusedValue,
  defaultMismatch,
  undispatchedTool,
];
