const text = (description: string, more = {}) => ({ type: 'string', description, ...more });

export const LOGGED_TOOLS = JSON.stringify(
  [
    {
      name: 'find_parcel',
      description: 'Find where one parcel is now, by its number.',
      inputSchema: { type: 'object', properties: { parcel: text('The number on its label.') }, required: ['parcel'] },
    },
    {
      name: 'book_pickup',
      description: 'Book a driver to collect a parcel from the customer.',
      inputSchema: {
        type: 'object',
        properties: {
          size: text('How large the parcel is.', { enum: ['small', 'large'] }),
          day: text('The day, as YYYY-MM-DD.', { format: 'date' }),
          password: text("The account's password."),
        },
        required: ['size', 'day'],
      },
    },
  ],
  null,
  2,
);

export const user = (content: string) => ({ role: 'user', content });

let made = 0;

/** One reply with these calls, and their results. */
export function reply(...calls: [string, object][]) {
  const ids = calls.map(() => `c${++made}`);
  const tool_calls = calls.map(([name, args], index) => ({
    id: ids[index],
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  return [
    { role: 'assistant', content: null, tool_calls },
    ...ids.map((id) => ({ role: 'tool', tool_call_id: id, content: 'Noted' })),
  ];
}
