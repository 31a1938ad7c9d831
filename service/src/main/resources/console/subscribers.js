// Who reads a source, how far behind each is, and how long before cleanup may remove its position.

import { poll } from './api.js';
import { badge, code, empty, failure, fill, grid, h, heading, muted, svg } from './dom.js';
import { count, duration } from './format.js';

const STANDING = ['Reached', 'Lag', 'Retention headroom'];

const selected = tables => tables.length ? tables.join(', ') : muted('all granted');

function headroom({ lagSeconds, expired }, retention) {
  if (expired) return badge('bad', 'cleaned up');
  if (lagSeconds === null) return muted('unknown');
  const left = Math.max(0, retention - lagSeconds);
  const share = left / retention;
  return h('span', { class: `headroom ${share < 0.1 ? 'bad' : share < 0.25 ? 'warn' : 'good'}` },
    svg('svg', { 'aria-hidden': 'true' }, svg('rect', { width: `${100 * share}%`, height: '100%' })),
    duration(left));
}

const standing = (each, retention) => [
  each.lsn ? code(each.lsn) : muted('not started'),
  each.lagSeconds === null ? muted('–') : duration(each.lagSeconds),
  headroom(each, retention),
];

function live({ everyone, live: shown, liveCount, retentionSeconds }) {
  const cut = liveCount > shown.length ? `; the ${shown.length} furthest behind of ${count(liveCount)}` : '';
  return [
    heading('Live subscribers', `${everyone ? 'All' : 'Your own'} streams on this replica${cut}`),
    shown.length
      ? grid(['Caller', 'Tables', 'Changes sent', ...STANDING],
        shown.map(each => [h('strong', {}, each.caller), selected(each.tables), count(each.sent), ...standing(each, retentionSeconds)]))
      : empty('Nobody is subscribed', 'Open the live tail in another tab, or run tailrace tail.'),
  ];
}

function partitionRows({ name, owner, tables, partitions }, retention) {
  return partitions.map((each, index) => [
    ...(index ? ['', '', ''] : [h('strong', {}, name), owner, selected(tables)]),
    String(index),
    each.worker || muted('none'),
    ...standing(each, retention),
  ]);
}

function named({ named: all, namedError, retentionSeconds }) {
  if (namedError?.reason === 'STATE_NOT_CONFIGURED') {
    return empty('No state database', 'Named subscriptions keep their positions in one. Set tailrace.state.url to use them.');
  }
  if (namedError) return failure(namedError);
  return all.length
    ? grid(['Name', 'Owner', 'Tables', 'Partition', 'Worker', ...STANDING], all.flatMap(each => partitionRows(each, retentionSeconds)))
    : empty('No named subscriptions', 'Those that you created appear here, and all of a source that you administer.');
}

export function subscribers(main, { source, signal }) {
  poll('subscribers', { source }, signal,
    answer => fill(main,
      live(answer),
      heading('Named subscriptions', 'As last acknowledged, on any replica'),
      named(answer),
      h('p', { class: 'footnote muted' },
        `Headroom is ${duration(answer.retentionSeconds)} (tailrace.sources.${source}.retention) less the lag.`)),
    error => fill(main, failure(error)));
}
