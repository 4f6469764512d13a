/** A notification renders Markdown links, command links included. Words of a provider or a file must stay words. */
export function plain(text: string): string {
  return text.replaceAll('](', '] (');
}
