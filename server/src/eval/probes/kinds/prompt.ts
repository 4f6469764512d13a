import type { PromptStyle } from '../../../models/model';
import { offering, onBaseline, type Variant } from '../probe';

const FORMATS = ['json', 'xml', 'python'] as const;
const STYLES: PromptStyle[] = FORMATS.flatMap((definitions) => FORMATS.map((reply) => ({ definitions, reply })));

export default onBaseline(({ tools, cases }) => {
  const questions = offering(tools, cases);
  return STYLES.map((prompted): Variant => ({
    name: `${prompted.definitions}-${prompted.reply}`,
    questions,
    adapt: (plain) => ({ ...plain, request: { ...plain.request, prompted } }),
  }));
});
