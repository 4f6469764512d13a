import { figure } from '../../../base/text';
import { HOST_TEXT_LIMIT } from '../../../tools/host-limits';
import { systemPrompt } from '../../cases/case';
import { offering, type ProbeInput, type Variant } from '../probe';

const isLong = (text: string | undefined): text is string => text !== undefined && text.length > HOST_TEXT_LIMIT;

/** Half of a surrogate pair would make the request invalid. */
const shortened = (text: string): string =>
  `${text.slice(0, HOST_TEXT_LIMIT).replace(/[\ud800-\udbff]$/, '')}… [truncated]`;

/** Descriptions and instructions end where the host cuts them. */
export function cut({ tools, cases, agent }: ProbeInput): Variant {
  const name = 'cut';
  const { instructions } = agent;
  if (!isLong(instructions) && !tools.some(({ description }) => isLong(description)))
    return { name, notRun: `no text is over ${figure(HOST_TEXT_LIMIT)} characters, so a host cuts nothing` };
  const offered = tools.map((tool) =>
    isLong(tool.description) ? { ...tool, description: shortened(tool.description) } : tool,
  );
  const system = systemPrompt(isLong(instructions) ? { ...agent, instructions: shortened(instructions) } : agent);
  return {
    name,
    questions: offering(offered, cases),
    adapt: (plain) => ({
      ...plain,
      request: { ...plain.request, system },
      asSent: (request) => ({ ...request, system }),
    }),
  };
}
