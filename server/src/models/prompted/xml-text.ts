const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const ESCAPED = /<!\[CDATA\[([^]*?)\]\]>|&(amp|lt|gt|quot|apos);|&#(\d{1,7}|x[\da-fA-F]{1,6});/g;
const LAST_CODE_POINT = 0x10ffff;

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

export function xmlAttribute(name: string, value: string): string {
  return ` ${name}="${escapeXml(value).replaceAll('"', '&quot;')}"`;
}

/** An `&` that begins no entity stands for itself, as models rarely escape it. */
export function unescapeXml(text: string): string {
  return text.replace(ESCAPED, (whole, data?: string, name?: string, number?: string) => {
    if (number === undefined) return data ?? ENTITIES[name ?? ''] ?? whole;
    const codePoint = Number(`0${number}`);
    return codePoint <= LAST_CODE_POINT ? String.fromCodePoint(codePoint) : whole;
  });
}
