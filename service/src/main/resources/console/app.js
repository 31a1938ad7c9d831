// Signs in, and shows the view that the address names. A view runs until its signal aborts.

import { call, hasToken, session, useToken } from './api.js';
import { failure, field, fill, form, h, muted, options } from './dom.js';
import { history } from './history.js';
import { overview } from './overview.js';
import { subscribers } from './subscribers.js';
import { tables } from './tables.js';
import { tail } from './tail.js';

const VIEWS = new Map([
  ['overview', ['Overview', overview]],
  ['tail', ['Live tail', tail]],
  ['history', ['Row history', history]],
  ['tables', ['Tables', tables]],
  ['subscribers', ['Subscribers', subscribers]],
]);

const [nav, main, corner] = ['nav', 'main', '#session'].map(selector => document.querySelector(selector));
let running = new AbortController();
let sources = [];
let handed;

function restart() {
  running.abort();
  running = new AbortController();
  return running.signal;
}

function place() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  const asked = new URLSearchParams(query);
  return {
    view: VIEWS.has(name) ? name : 'overview',
    source: sources.find(each => each.toLowerCase() === asked.get('source')?.toLowerCase()) ?? sources[0],
    table: asked.get('table') ?? '',
  };
}

const address = (view, source, table) => `#${view}?${new URLSearchParams({ source, ...(table && { table }) })}`;

async function show() {
  if (!sources.length) return;
  const signal = restart();
  const { view, source, table } = place();
  const [title, render] = VIEWS.get(view);
  document.title = `${title} · ${source} · Tailrace`;
  corner.querySelector('select').value = source;
  for (const link of nav.children) {
    link.href = address(link.dataset.view, source);
    link.ariaCurrent = link.dataset.view === view ? 'page' : null;
  }
  const key = handed;
  handed = undefined;
  fill(main, muted('Loading…'));
  try {
    await render(main, {
      source, table, key, signal,
      link: (to, named) => address(to, source, named),
      // A key is row data, so it is handed over outside the address.
      openHistory(named, values) {
        handed = values;
        location.hash = address('history', source, named);
      },
    });
  } catch (error) {
    if (!signal.aborted) fill(main, failure(error), h('button', { click: show }, 'Try again'));
  }
}

function signIn(error) {
  restart();
  const explain = error && (hasToken() || error.reason !== 'UNAUTHENTICATED');
  useToken('');
  sources = [];
  fill(nav);
  fill(corner);
  const input = h('input', { type: 'password', id: 'token', autocomplete: 'off', required: true });
  fill(main, form({ class: 'card sign-in' }, () => { useToken(input.value); start(); },
    h('h2', {}, 'Sign in'),
    muted('The console shows what your token is granted. The token is forgotten when you leave or reload this page.'),
    explain && failure(error),
    field('API key or JWT', input),
    h('button', { class: 'primary' }, 'Sign in')));
  input.focus();
}

async function start() {
  const signal = restart();
  try {
    const answer = await call('sources', {}, signal);
    sources = answer.sources.map(source => source.name);
    fill(nav, [...VIEWS].map(([view, [title]]) => h('a', { 'data-view': view }, title)));
    const choose = event => { location.hash = address(place().view, event.target.value); };
    fill(corner,
      field('Source', h('select', { change: choose }, options(sources))),
      hasToken() && h('button', { click: () => signIn() }, `Sign out ${answer.caller}`));
    show();
  } catch (error) {
    if (signal.aborted) return;
    if (error.reason === 'PERMISSION_DENIED') signIn(error);
    else fill(main, failure(error), h('button', { click: start }, 'Try again'));
  }
}

session.addEventListener('refused', event => signIn(event.detail));
addEventListener('hashchange', show);
start();
