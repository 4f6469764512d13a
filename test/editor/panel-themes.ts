const names = ['light', 'dark', 'high-contrast'] as const;
export type Theme = (typeof names)[number];
export const THEMES: readonly Theme[] = names;

/** VS Code's Light Modern, Dark Modern and Dark High Contrast. An empty value is one that the theme leaves unset. */
const COLOURS: Record<string, [string, string, string]> = {
  foreground: ['#3b3b3b', '#cccccc', '#ffffff'],
  descriptionForeground: ['#3b3b3b', '#9d9d9d', '#ffffffb3'],
  errorForeground: ['#f85149', '#f85149', '#f48771'],
  focusBorder: ['#005fb8', '#0078d4', '#f38518'],
  contrastBorder: ['', '', '#6fc3df'],
  contrastActiveBorder: ['', '', '#f38518'],
  'sideBar-background': ['#f8f8f8', '#181818', '#000000'],
  'editor-background': ['#ffffff', '#1f1f1f', '#000000'],
  'editorWarning-foreground': ['#bf8803', '#cca700', '#ffd370'],
  'textLink-foreground': ['#005fb8', '#4daafc', '#21a6ff'],
  'list-hoverBackground': ['#f2f2f2', '#2a2d2e', '#ffffff1a'],
  'toolbar-hoverBackground': ['#b8b8b850', '#5a5d5e50', ''],
  'progressBar-background': ['#005fb8', '#0078d4', '#6fc3df'],
  'button-background': ['#005fb8', '#0078d4', '#000000'],
  'button-foreground': ['#ffffff', '#ffffff', '#ffffff'],
  'button-border': ['#0000001a', '#ffffff1a', '#6fc3df'],
  'button-hoverBackground': ['#0258a8', '#026ec1', '#000000'],
  'button-secondaryBackground': ['#e5e5e5', '#00000000', ''],
  'button-secondaryForeground': ['#3b3b3b', '#cccccc', '#ffffff'],
  'button-secondaryHoverBackground': ['#cccccc', '#2b2b2b', ''],
  'input-background': ['#ffffff', '#313131', '#000000'],
  'input-foreground': ['#3b3b3b', '#cccccc', '#ffffff'],
  'input-border': ['#cecece', '#3c3c3c', '#6fc3df'],
  'input-placeholderForeground': ['#767676', '#989898', '#ffffffb3'],
  'dropdown-background': ['#ffffff', '#313131', '#000000'],
  'dropdown-foreground': ['#3b3b3b', '#cccccc', '#ffffff'],
  'dropdown-border': ['#cecece', '#3c3c3c', '#6fc3df'],
  'charts-blue': ['#1a85ff', '#3794ff', '#3794ff'],
  'charts-green': ['#388a34', '#89d185', '#89d185'],
  'charts-purple': ['#652d90', '#b180d7', '#b180d7'],
  'charts-red': ['#e51400', '#f14c4c', '#f48771'],
  'charts-yellow': ['#bf8803', '#cca700', '#ffd370'],
  'debugTokenExpression-string': ['#a31515', '#ce9178', '#f48771'],
  'debugTokenExpression-number': ['#098658', '#b5cea8', '#89d185'],
};

/** The variables that VS Code sets on a webview's root. */
export function themeVariables(theme: Theme): string {
  const colours = Object.entries(COLOURS).map(([name, values]) => [name, values[THEMES.indexOf(theme)]]);
  return [
    ['font-family', 'system-ui, Ubuntu, "Droid Sans", sans-serif'],
    ['font-size', '13px'],
    ['editor-font-family', '"Droid Sans Mono", monospace'],
    ...colours.filter(([, value]) => value),
  ]
    .map(([name, value]) => `--vscode-${name}: ${value};`)
    .join('');
}
