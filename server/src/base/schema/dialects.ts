import { Ajv, type ErrorObject, type Options } from 'ajv';
import AjvDraft04 from 'ajv-draft-04';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type AjvCore from 'ajv/dist/core';
import type { JsonObject } from '../json';

export type Dialect = 'draft-04' | 'draft-07' | '2019-09' | '2020-12';

const ENGINES = { 'draft-04': AjvDraft04, 'draft-07': Ajv, '2019-09': Ajv2019, '2020-12': Ajv2020 };

export function declaredDialect({ $schema }: JsonObject): Dialect | undefined {
  if (typeof $schema !== 'string') return undefined;
  // Draft-07 only adds keywords to draft-06.
  return Object.keys(ENGINES).find((name) => $schema.replace('draft-06', 'draft-07').includes(name)) as
    Dialect | undefined;
}

export function createAjv(dialect: Dialect, options: Options): AjvCore {
  const shared = {
    strict: false,
    allErrors: true,
    verbose: true,
    logger: false,
    messages: false,
    ownProperties: true,
  } as const;
  // Each schema is compiled for a handful of values, so optimising its code costs more than it saves.
  return new ENGINES[dialect]({ ...shared, ...options, code: { optimize: false, ...options.code } });
}

const metaValidators = new Map<Dialect, AjvCore>();

/** What the dialect's meta-schema has against `schema`. */
export function metaErrors(schema: JsonObject, dialect: Dialect): ErrorObject[] {
  const ajv = metaValidators.get(dialect) ?? createAjv(dialect, { validateFormats: false });
  metaValidators.set(dialect, ajv);
  return ajv.validate(ajv.defaultMeta() as string, schema) ? [] : (ajv.errors ?? []);
}
