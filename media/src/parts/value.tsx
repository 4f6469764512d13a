import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Json } from '../../../server/src/base/json';
import { truncate } from '../../../server/src/base/text';

const MAX_INLINE = 160;

/** A JSON value on one line, and a long one in full on request. */
export function JsonValue({ of: value }: { of: Json | undefined }): VNode {
  const [isWhole, setWhole] = useState(false);
  if (value === undefined) return <i>absent</i>;
  const line = JSON.stringify(value);
  if (line.length <= MAX_INLINE) return <span class="value">{line}</span>;
  return (
    <>
      <span class="value">{isWhole ? JSON.stringify(value, null, 2) : truncate(line, MAX_INLINE)}</span>{' '}
      <button class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
        {isWhole ? 'Show less' : 'Show all'}
      </button>
    </>
  );
}
