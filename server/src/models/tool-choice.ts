import { type Json, member, valueAt } from '../base/json';
import { stringOf } from './content';

/** The tool that a `tool_choice` names, in the form of either OpenAI API, or ''. */
export function chosenTool(toolChoice: Json | undefined): string {
  return stringOf(valueAt(toolChoice, ['function', 'name']) ?? member(toolChoice, 'name'));
}
