// The least that a client must do: send each case with the tools, 16 at once, and parse the reply.
import { readFileSync } from 'node:fs';

const [url, file] = process.argv.slice(2);
const { tools, users } = JSON.parse(readFileSync(file, 'utf8'));
const pending = users.values();
await Promise.all(
  Array.from({ length: 16 }, async () => {
    for (const content of pending) {
      const response = await fetch(`${url}/chat/completions`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ model: 'bench', messages: [{ role: 'user', content }], tools }),
      });
      await response.json();
    }
  }),
);
