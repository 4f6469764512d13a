import type { PanelAction, PanelHost, Route, Update } from '../messages';

declare function acquireVsCodeApi(): {
  postMessage(action: PanelAction): void;
  getState(): Partial<Route> | undefined;
  setState(route: Route): void;
};

export function editorHost(): PanelHost {
  const editor = acquireVsCodeApi();
  return {
    isStandalone: false,
    subscribe(listener) {
      const onMessage = (event: MessageEvent<Update>): void => listener(event.data);
      addEventListener('message', onMessage);
      editor.postMessage({ type: 'ready' });
      return () => removeEventListener('message', onMessage);
    },
    send: (action) => editor.postMessage(action),
    loadRoute: () => ({ page: 'overview', ...editor.getState() }),
    saveRoute: (route) => editor.setState(route),
  };
}
