const OPEN_LOCKER = {
  name: 'open_locker',
  description: 'Open a parcel locker.',
  parameters: {
    type: 'dict',
    properties: { locker: { type: 'integer', description: 'The number on its door.' } },
    required: ['locker'],
  },
};

/** The files of a data folder in BFCL's layout, with one category whose case N asks for locker N. */
export function lockerSuite(folder: string, cases: number): Record<string, string> {
  const rows = (row: (locker: number) => object) =>
    Array.from({ length: cases }, (_, n) => `${JSON.stringify({ id: `simple_python_${n}`, ...row(n) })}\n`).join('');
  return {
    [`${folder}/BFCL_v4_simple_python.json`]: rows((locker) => ({
      question: [[{ role: 'user', content: `Please open locker ${locker}.` }]],
      function: [OPEN_LOCKER],
    })),
    [`${folder}/possible_answer/BFCL_v4_simple_python.json`]: rows((locker) => ({
      ground_truth: [{ open_locker: { locker: [locker] } }],
    })),
  };
}
