import codeServer from './code-server.js';
import gitea from './gitea.js';
import jupyterlab from './jupyterlab.js';
import leaflet from './leaflet.js';
import maildev from './maildev.js';
import nodeRed from './node-red.js';
import phpmyadmin from './phpmyadmin.js';
import tiddlywiki from './tiddlywiki.js';
import wordpress from './wordpress.js';

export const SUITES = [gitea, jupyterlab, codeServer, nodeRed, wordpress, phpmyadmin, tiddlywiki, maildev, leaflet];
