import { dirname, join, relative, sep } from 'node:path';

const ROOT = join(import.meta.dirname, '..');

/** A module as the tables of eslint.config.mjs name it: `eval/jobs/run`, or `client/src/panel`. */
const moduleAt = (path) =>
  relative(ROOT, path)
    .replaceAll(sep, '/')
    .replace(/^server\/src\//, '');

/** An ESLint rule whose options are the folders and modules of ours that a file may import, for values or for types. */
export const importsByName = {
  meta: {
    schema: [{ type: 'object' }],
    messages: { unnamed: 'This folder may not import {{module}}. eslint.config.mjs names what it may.' },
  },
  create(context) {
    const [{ values, types = [] }] = context.options;
    const check = (node) => {
      const written = node.source?.value;
      if (typeof written !== 'string' || !written.startsWith('.')) return;
      const module = moduleAt(join(dirname(context.filename), written));
      const isType = node.type === 'TSImportType' || (node.importKind ?? node.exportKind) === 'type';
      if (![...values, ...(isType ? types : [])].some((name) => `${module}/`.startsWith(`${name}/`)))
        context.report({ node: node.source, messageId: 'unnamed', data: { module } });
    };
    return {
      'ImportDeclaration, ImportExpression, TSImportType, ExportNamedDeclaration, ExportAllDeclaration': check,
    };
  },
};
