import { createConnection } from 'vscode-languageserver/node';
import { messageOf } from '../base/errors';
import { serve } from './server';

const connection = createConnection();
// An editor may refuse any request of ours, such as a refresh. That must not end the server, and a run with it.
process.on('unhandledRejection', (error) => connection.console.error(messageOf(error)));
serve(connection);
