import { render } from 'preact';
import { App } from './app';
import type { Action, Host, Route, Update } from './messages';
import './panel.css';

declare function acquireVsCodeApi(): {
  postMessage(action: Action): void;
  getState(): Route | undefined;
  setState(route: Route): void;
};

const editor = acquireVsCodeApi();

const host: Host = {
  subscribe(listener) {
    const onMessage = (event: MessageEvent<Update>): void => listener(event.data);
    addEventListener('message', onMessage);
    editor.postMessage({ type: 'ready' });
    return () => removeEventListener('message', onMessage);
  },
  send: (action) => editor.postMessage(action),
  loadRoute: () => editor.getState(),
  saveRoute: (route) => editor.setState(route),
};

render(<App host={host} />, document.body);
