import { hash } from 'node:crypto';
import { canonical } from '../base/json';
import type { Tool } from './toolset';

/**
 * Of a tool's `outputSchema`, which is no part of what a model is offered. Code gives only its text, so a digest says
 * which of the two it is of.
 */
export function outputDigestOf({ spec, code }: Tool): string {
  const written = code?.origins.get('/outputSchema')?.value;
  const text = code
    ? (written?.source.text.slice(written.offset, written.offset + written.length).replace(/[\s,]/g, '') ?? '')
    : canonical(spec.fields.outputSchema);
  return `${code ? 'code' : 'json'}:${hash('sha256', text).slice(0, 16)}`;
}

export function hasOutputChanged(tool: Tool, digest: string | undefined): boolean {
  const now = outputDigestOf(tool);
  return digest !== now && digest?.split(':')[0] === now.split(':')[0];
}
