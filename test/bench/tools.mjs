import fc from 'fast-check';

const SEED = 20261225;
const words = (text) => text.split(' ');

const VERBS = words('get list search create update delete archive export import approve assign merge restore publish');
const AREAS = words(
  'billing shipping payroll support catalog warehouse fleet clinic campus studio garden library harbor kitchen museum ' +
    'airline factory theater mining farming lending rental travel energy weather racing voting legal media retail',
);
const NOUNS = words(
  'invoice order ticket customer shipment contract report schedule device account message document payment review ' +
    'project member booking alert policy asset survey route batch coupon permit sensor lesson recipe claim budget',
);
const FIELDS = words(
  'owner region label status priority category channel currency language source reason comment title team vendor ' +
    'location reference summary audience template folder version stage plan tier origin format group topic',
);
const QUALITIES = words(
  'active pending shared private recent overdue verified internal regional seasonal manual urgent signed local ' +
    'draft external primary expired linked hidden scheduled flagged nested default custom public frozen',
);

function generateTool([verb, area, noun], draws) {
  let drawn = 0;
  const below = (limit) => draws[drawn++ % draws.length] % limit;
  const pick = (list) => list[below(list.length)];
  const phrase = () => `${pick(QUALITIES)} ${pick(FIELDS)}`;
  const about = (field) => `The ${field} of the ${noun}, as shown beside its ${phrase()} in the ${pick(AREAS)} view.`;
  const shapes = [
    () => ({ type: 'string' }),
    () => ({ type: 'string', minLength: 1, maxLength: 50 + below(200) }),
    () => ({ type: 'string', enum: [...new Set([pick(QUALITIES), pick(QUALITIES), pick(QUALITIES), 'other'])] }),
    () => ({ type: 'integer', minimum: 1, maximum: 100 + below(900), default: 1 + below(50) }),
    () => ({ type: 'boolean', default: false }),
    () => ({ type: 'array', items: { type: 'string' } }),
    () => ({ anyOf: [{ type: 'string' }, { type: 'null' }], default: null }),
    () => ({ type: 'object', properties: { [pick(FIELDS)]: { type: 'string', description: about(phrase()) } } }),
  ];
  const properties = {
    [`${noun}_id`]: { type: 'string', pattern: '^[a-z0-9-]+$', description: `The id of the ${area} ${noun}.` },
  };
  for (let left = 4 + below(5); left > 0; left--) {
    const field = phrase();
    // As in real toolsets, a few parameters lack their description.
    properties[field.replace(' ', '_')] = { ...pick(shapes)(), ...(below(40) > 0 && { description: about(field) }) };
  }
  return {
    name: `${verb}_${area}_${noun}`,
    description:
      `${verb[0].toUpperCase()}${verb.slice(1)} a ${noun} in the ${area} system, with its ${phrase()} and ${phrase()}. ` +
      `Use it when the user asks about the ${phrase()} of a ${pick(QUALITIES)} ${noun} or its ${pick(NOUNS)}. ` +
      `The result holds the ${phrase()}, the ${phrase()} and any ${pick(QUALITIES)} ${pick(NOUNS)} from ${pick(AREAS)}.`,
    inputSchema: { type: 'object', properties, required: [`${noun}_id`], additionalProperties: false },
  };
}

/** An MCP tool list, pretty-printed. The tools are distinct, and about 1.5 KB each without white space. */
export function toolsetText(count) {
  const names = AREAS.flatMap((area) => NOUNS.flatMap((noun) => VERBS.map((verb) => [verb, area, noun])));
  const draws = fc.sample(fc.array(fc.noBias(fc.nat()), { minLength: 127, maxLength: 127 }), {
    seed: SEED,
    numRuns: count,
  });
  return JSON.stringify({ tools: draws.map((each, index) => generateTool(names[index], each)) }, null, 2);
}
