/** A cheap test that every Python file with tools passes, and few others. */
export function mayDefinePythonTools(text: string): boolean {
  return /@[\w.]*tool\b|tool\(|["'](?:input_?schema|parameters)["']\s*:/i.test(text);
}
