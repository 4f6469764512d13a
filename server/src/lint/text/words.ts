/** Scripts that are written without spaces. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const NON_ASCII = /[^\0-\x7f]/;

let segmenter: Intl.Segmenter | undefined;

/** Takes off English endings, so that "lists", "listed" and "listing" meet. It need not give a real word. */
export function stem(word: string): string {
  if (word.length <= 3) return word;
  const singular = word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');
  const root = singular.replace(/(?<=[a-z]{3})(ing|ed|e)$/, '');
  return root === singular ? root : root.replace(/([^ls])\1$/, '$1');
}

function split(text: string): string[] {
  if (!NON_ASCII.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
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

/** The stemmed words of prose in any script. */
export function wordsOf(text: string): string[] {
  return split(text).map(stem);
}

/** The stemmed words of an identifier in any case convention. */
export function nameWords(name: string): string[] {
  return wordsOf(name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2'));
}
