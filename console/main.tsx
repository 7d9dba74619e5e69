import './shell/theme.css';
import './parts/parts.css';
import { render } from 'preact';
import { App } from './shell/app.js';
import { station } from './station/connection.js';

station.connect();
render(<App />, document.body);
