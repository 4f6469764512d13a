import { window } from 'vscode';
import { parseHeader, type ProviderConnection, type Credentials } from './endpoint';

const SECRET_INPUT = { password: true, ignoreFocusOut: true };

/** Asks for the key, then for headers, and stores them. False if the user backs out. */
export async function askCredentials(connection: ProviderConnection): Promise<boolean> {
  const stored = await connection.credentials();
  const apiKey = await window.showInputBox({
    ...SECRET_INPUT,
    title: `API key for ${connection.origin ?? connection.provider}`,
    prompt: `Kept in VS Code's secret storage and sent to this address only. Leave empty to keep no key.`,
    value: stored.apiKey,
  });
  if (apiKey === undefined) return false;

  const headers = connection.needsKey ? {} : await askHeaders(stored.headers);
  if (!headers) return false;
  await connection.store({ apiKey: apiKey.trim() || undefined, headers });
  return true;
}

async function askHeaders(stored: Credentials['headers'] = {}): Promise<Credentials['headers']> {
  const headers = new Map(Object.entries(stored));
  for (;;) {
    const names = [...headers.keys()].join(', ');
    const line = await window.showInputBox({
      ...SECRET_INPUT,
      title: names ? `Headers: ${names}` : 'Headers, if a gateway needs any',
      placeHolder: 'Name: value',
      prompt: names
        ? 'Add another, remove one by giving it no value, or leave empty to finish.'
        : 'Kept secret, like the key. Leave empty for none.',
      validateInput: (text) => (text.trim() === '' || parseHeader(text) ? undefined : 'Write it as Name: value.'),
    });
    if (line === undefined) return undefined;
    const header = parseHeader(line);
    if (!header) return Object.fromEntries(headers);
    const [name, value] = header;
    if (value) headers.set(name, value);
    else headers.delete(name);
  }
}
