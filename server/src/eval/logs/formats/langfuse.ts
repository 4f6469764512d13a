import { argumentsOf, givenOf } from '../events';
import type { Logged } from '../logged';
import type { Format, Reader, Span } from './format';
import { exchangeOf } from './requests';

const AROUND = ['SPAN', 'AGENT', 'CHAIN', 'EVENT'];
const CALL_FREE = ['RETRIEVER', 'EMBEDDING', 'EVALUATOR', 'GUARDRAIL'];

function observation(at: Logged, read: Reader): Span {
  const { type = '' } = at;
  const [input, output, name] = [at.get('input'), at.get('output'), at.get('name')];
  const span: Span = {
    kind: 'span',
    at,
    trace: at.get('trace_id').required(),
    id: at.get('id').id,
    parent: at.get('parent_observation_id').id,
    start: at.get('start_time').text,
    agent: type === 'AGENT' ? name.text : undefined,
  };
  if (type === 'GENERATION')
    return { ...span, model: at.get('model', 'provided_model_name').text, request: exchangeOf(input, output, read) };
  if (type === 'TOOL') {
    const isError = at.get('level').text === 'ERROR';
    const given = givenOf((isError ? at.get('status_message', 'output') : output).value, isError);
    return {
      ...span,
      run: { tool: name.required(), args: input.exists ? argumentsOf(input.value) : undefined, given },
    };
  }
  if (AROUND.includes(type)) return { ...span, summary: () => exchangeOf(input, output, read) };
  return CALL_FREE.includes(type) ? span : at.unknown('An observation');
}

/** Langfuse's observations, alone or within their trace. */
export const langfuse: Format = {
  record(at, read) {
    if (at.has('trace_id') && at.has('start_time') && /^[A-Z]+$/.test(at.type ?? '')) return [observation(at, read)];
    if (!at.has('observations') || !at.has('id')) return undefined;
    const observations = at.get('observations').items();
    observations
      .find(({ text }) => text !== undefined)
      ?.refuse('This trace has only the ids of its `observations`, which hold the calls. Export the observations.');
    const summary: Span['summary'] = () => exchangeOf(at.get('input'), at.get('output'), read);
    return [
      { kind: 'span', at, trace: at.get('id').required(), summary },
      ...observations.map((each) => observation(each, read)),
    ];
  },
};
