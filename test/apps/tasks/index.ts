import actual from './actual.js';
import backlog from './backlog.js';
import codeServer from './code-server.js';
import decap from './decap.js';
import django from './django.js';
import dokuwiki from './dokuwiki.js';
import gitea from './gitea.js';
import gradio from './gradio.js';
import jupyterlab from './jupyterlab.js';
import leaflet from './leaflet.js';
import maildev from './maildev.js';
import mediawiki from './mediawiki.js';
import nodeRed from './node-red.js';
import phpmyadmin from './phpmyadmin.js';
import tiddlywiki from './tiddlywiki.js';
import wordpress from './wordpress.js';

export const SUITES = [
  gitea,
  jupyterlab,
  codeServer,
  nodeRed,
  wordpress,
  phpmyadmin,
  tiddlywiki,
  maildev,
  leaflet,
  actual,
  backlog,
  decap,
  django,
  dokuwiki,
  gradio,
  mediawiki,
];
