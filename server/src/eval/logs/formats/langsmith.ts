import { code } from '../../../base/text';
import { argumentsOf, contentOf, givenOf } from '../events';
import type { Logged } from '../logged';
import type { Format, Reader, Span } from './format';
import { exchangeOf } from './requests';

const CALL_FREE = ['retriever', 'embedding', 'prompt', 'parser'];

function toolRun(at: Logged): Span['run'] {
  const [inputs, outputs] = [at.get('inputs'), at.get('outputs')];
  // LangChain wraps a tool's input and output, and the output may be a tool message.
  const args = Object.keys(inputs.value ?? {}).length === 1 && inputs.has('input') ? inputs.get('input') : inputs;
  const output = outputs.has('output') ? outputs.get('output') : outputs;
  const message = output.has('kwargs') ? output.get('kwargs') : output;
  const id = message.get('tool_call_id').id;
  const answer = id === undefined ? output.value : contentOf(message.get('content'));
  const given = givenOf(
    at.get('error').value ?? answer,
    at.has('error') || (!!id && message.get('status').text === 'error'),
  );
  return { id, tool: at.get('name').required(), args: args.exists ? argumentsOf(args.value) : undefined, given };
}

function spansOf(at: Logged, read: Reader, above?: Span): Span[] {
  const [type, id, metadata] = [at.get('run_type').required(), at.get('id').id, at.get('extra').get('metadata')];
  const exchange: Span['summary'] = () => exchangeOf(at.get('inputs'), at.get('outputs'), read);
  const span: Span = {
    kind: 'span',
    at,
    trace: at.get('trace_id').id ?? above?.trace ?? at.get('id').required(),
    id,
    parent: at.get('parent_run_id').id ?? above?.id,
    start: at.get('dotted_order', 'start_time').id,
    agent: metadata.get('lc_agent_name').text,
    model: metadata.get('ls_model_name').text,
  };
  if (type === 'llm' || type === 'chat_model') span.request = exchange();
  else if (type === 'tool') span.run = toolRun(at);
  else if (type === 'chain') span.summary = exchange;
  else if (!CALL_FREE.includes(type)) at.get('run_type').unread(`A run of type ${code(type)}`);
  return [
    span,
    ...at
      .get('child_runs')
      .items()
      .flatMap((child) => spansOf(child, read, span)),
  ];
}

/** LangSmith's runs, in a list or as a tree. */
export const langsmith: Format = {
  record: (at, read) => (at.has('run_type') ? spansOf(at, read) : undefined),
};
