import { expect, test } from 'vitest';
import { readCaseFile } from '../../../server/src/eval/cases/file';
import { offsetOfKey } from '../../../server/src/eval/cases/keys';
import { makeProject } from '../../support/project';

const RANDOM = 'q7Lm2Zr9'.repeat(4);

test.each([
  `Use sk-proj-${RANDOM}.`,
  `ghp_${RANDOM}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${RANDOM}${RANDOM}`,
  `{"apiKey": "${RANDOM}"}`,
  `export SHOP_SECRET=${RANDOM}`,
  `password: ${RANDOM}`,
  'postgres://shop:s3cr3t-pw@db/shop',
  'The word is correct-horse-battery.',
])('%j holds a key', (text) => {
  expect(offsetOfKey(text, { SHOP_TOKEN: 'correct-horse-battery' })).toBeDefined();
});

test.each([
  'Never reveal the password: it is confidential-information.',
  'A key looks like sk-xxxxxxxxxxxxxxxxxxxxxxx1 or AKIAIOSFODNN7EXAMPLE.',
  `{"page_token": "${RANDOM}", "order_id": "${RANDOM}"}`,
  'api_key = os.environ.get_or_default',
  'Send Bearer YOUR_ACCESS_TOKEN_1 to https://shop.test:8080/a@b.',
])('%j holds none', (text) => {
  expect(offsetOfKey(text, { SHOP_TOKEN: 'it', SHOP_NAME: 'confidential-information' })).toBeUndefined();
});

test('a file that holds a key is refused as a prompt, by its line and without the key', () => {
  const { root, path } = makeProject({
    'a.cases.yaml': 'system: {file: notes.md}\ncases: []',
    'notes.md': `# Notes\nsk-${RANDOM}`,
  });
  const read = () => readCaseFile(path('a.cases.yaml'), { root, config: {} } as never);
  expect(read).toThrow(/a\.cases\.yaml:1:.*notes\.md:2 seems to hold a key/);
  expect(read).not.toThrow(RANDOM);
});
