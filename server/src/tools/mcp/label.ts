import { hideInArguments } from './secrets';

const MAX_LENGTH = 48;

/** Words that start a server and say nothing of which. */
const LAUNCHER =
  /^(npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|tsx|ts-node|uvx?|pipx|poetry|python[\d.]*|py|fastmcp|docker|podman|go|cargo|dotnet|java|env|cmd|sh|bash|run|exec|dlx|tool)$/i;
/** The flags of those launchers whose value is not the server. */
const FLAG_WITH_VALUE =
  /^(-[eprvw]|--(directory|project|from|with|python|package|import|require|loader|env|env-file|volume|mount|name|network))$/;
const COMMONPLACE = /^(index|main|__main__|cli|app|server|mcp|sse|dist|build|out|src|lib|bin|\.*)$/i;

function fileNameSafe(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.join('-').slice(0, MAX_LENGTH).replace(/-$/, '') || 'server';
}

/** The package, script or program that a command runs, without its folder or version. */
export function commandLabel(words: readonly string[]): string {
  const [path = []] = hideInArguments(words)
    .filter((word, index) => !/^-|=|^\/c$/.test(word) && !FLAG_WITH_VALUE.test(words[index - 1] ?? ''))
    .map((word) => word.replace(/(?<=\w)[@:][\w.^~-]+$|\.([cm]?[jt]s|py|sh|jar|dll|exe|cmd)$/i, '').split(/[\\/]/))
    .filter((parts) => !LAUNCHER.test(parts.at(-1) ?? ''));
  return fileNameSafe(path.findLast((part) => !COMMONPLACE.test(part)) ?? path.at(-1) ?? '');
}

/** The host and the plain words of the path. Any other part of a URL may be a secret. */
export function urlLabel({ host, pathname }: URL): string {
  const words = pathname.split('/').filter((part) => /^[a-z-]{1,16}$/.test(part) && !COMMONPLACE.test(part));
  return fileNameSafe([host, ...words].join('-'));
}
