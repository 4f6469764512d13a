/** Scripts that are written without spaces. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const NON_ASCII_LETTER = /[^\0-\x7f\u2000-\u2bff]/;
const MAX_REMEMBERED = 20_000;

let segmenter: Intl.Segmenter | undefined;

/** Words and names recur all through a toolset, so work on each is done once. */
export function remembered<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      if (results.size >= MAX_REMEMBERED) results.clear();
      results.set(text, (result = compute(text)));
    }
    return result;
  };
}

/** Takes off English endings, so that "lists", "listed" and "listing" meet. It need not give a real word. */
export const stem = remembered((word): string => {
  if (word.length <= 3) return word;
  const singular = word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');
  const root = singular.replace(/(?<=[a-z]{3})(ing|ed|e)$/, '');
  return root === singular ? root : root.replace(/([^ls])\1$/, '$1');
});

export const stems = (words: string): string[] => words.split(' ').map(stem);

/** The words of prose in any script, in lower case. */
export function splitText(text: string): string[] {
  if (!NON_ASCII_LETTER.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const runs = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return runs.flatMap((run) => {
    if (!UNSPACED.test(run)) return run;
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
    // Segmenting takes time that grows with the square of a text's length.
    return (run.match(/.{1,200}/gu) ?? []).flatMap((piece) =>
      Array.from(segmenter?.segment(piece) ?? [], ({ segment }) => segment),
    );
  });
}

/** The words of an identifier in any case convention, in lower case. */
export const splitName = remembered((name): readonly string[] =>
  splitText(name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2')),
);

export function wordsOf(text: string): string[] {
  return splitText(text).map(stem);
}

export function nameWords(name: string): string[] {
  return splitName(name).map(stem);
}

/** An identifier without its case convention. */
export const foldName = remembered((name): string => name.toLowerCase().replace(/[_\s-]/g, ''));
