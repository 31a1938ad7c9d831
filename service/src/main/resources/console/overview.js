// Each source's capture health, and the chosen one's recent throughput and lag.

import { poll } from './api.js';
import { badge, code, failure, fill, grid, h, heading, muted } from './dom.js';
import { count, duration, time, word } from './format.js';
import { plot } from './plot.js';

const HEALTH = {
  healthy: ['good', 'The capture job ran recently.'],
  stalled: ['bad', 'Changes wait in the transaction log. Check SQL Server Agent.'],
  unknown: ['plain', 'A quiet database cannot yet be told from a stopped job.'],
};

export function health(status) {
  const capture = word(status.capture) in HEALTH ? word(status.capture) : 'unknown';
  const [tone, meaning] = HEALTH[capture];
  return status.problem
    ? { label: badge('bad', 'unreadable'), meaning: status.problem }
    : { label: badge(tone, capture), meaning };
}

function sourceRow({ name, database, status }) {
  const { label, meaning } = health(status);
  return [
    h('strong', {}, name),
    database,
    [label, ' ', muted(meaning)],
    status.head ? code(time(status.head.time)) : muted('none yet'),
    status.head && code(status.head.lsn),
  ];
}

export function overview(main, { source, signal }) {
  const [sources, scope] = [h('div', { id: 'sources' }), h('div')];
  const [throughput, drawThroughput] = plot('Throughput', 'first', count, 'changes a second');
  const [lag, drawLag] = plot('Lag of the slowest subscriber', 'second', duration, 'behind the head');
  fill(main, heading('Sources'), sources, scope, h('div', { class: 'pair' }, throughput, lag));

  poll('sources', {}, signal,
    answer => fill(sources, grid(['Source', 'Database', 'Capture', 'Newest commit (UTC)', 'Head'], answer.sources.map(sourceRow))),
    error => fill(sources, failure(error)));
  poll('activity', { source }, signal,
    ({ everyone, samples }) => {
      fill(scope, heading(`Delivery from ${source}`, `To ${everyone ? 'all' : 'your own'} subscribers on this replica`));
      drawThroughput(samples.map(sample => [sample.time, sample.changesPerSecond]));
      drawLag(samples.map(sample => [sample.time, sample.lagSeconds]));
    },
    error => fill(scope, heading(`Delivery from ${source}`), failure(error)));
}
