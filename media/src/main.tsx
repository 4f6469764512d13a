import { render } from 'preact';
import { App } from './app';
import './panel.css';

render(<App />, document.body.appendChild(document.createElement('div')));
