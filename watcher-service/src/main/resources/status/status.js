import { plot } from './plot.js';
import { ago, duration, element, number, path, visible } from './text.js';

const REFRESH_MILLIS = 3000;
const TIMEOUT_MILLIS = 20000;

const MEANING = {
  live: 'Watched: engines hear of its changes.',
  degraded: 'Changes may be going unheard, so engines check storage on every query.',
  unwatched: 'Not watched: engines cache it as they would without Freshet.',
};
const KINDS = { paths: ['file', 'files'], tree: ['tree', 'trees'] };

const byId = (id) => document.getElementById(id);
const badge = (style, text = style) => element('span', `badge ${style}`, text);
const cell = (...children) => element('td', '', ...children);
const numberCell = (text) => element('td', 'number', text);
const aside = (text) => element('div', 'quiet', visible(text));

async function get(url) {
  // From the origin, since fetch refuses to inherit credentials from the page's address.
  const response = await fetch(location.origin + url, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `The watcher answered ${response.status} ${response.statusText}`);
}

function fill(id, items, cellsOf, whenEmpty) {
  const body = byId(id);
  // Replacing the rows would take away text that the reader is copying.
  const selection = getSelection();
  if (!selection.isCollapsed && body.contains(selection.anchorNode)) return;
  const empty = element('td', 'quiet', whenEmpty);
  empty.colSpan = body.previousElementSibling.rows[0].cells.length;
  const rows = items.length ? items.map(cellsOf) : [[empty]];
  body.replaceChildren(...rows.map((cells) => element('tr', '', ...cells)));
}

function sourceCells(source, now) {
  const state = source.coverage.state;
  return [
    cell(element('strong', '', visible(source.name)), aside(source.type)),
    cell(badge(state)),
    cell(...source.prefixes.map(path), state === 'live' ? '' : aside(source.coverage.reason)),
    cell(source.coverage.verified ? 'verified by canary' : aside('unverified')),
    numberCell(source.replicas.length),
    cell(ago(source.lastHeartbeat, now)),
  ];
}

function commitCells({ time, table, version, description }, now) {
  return [
    cell(ago(time, now)),
    cell(path(table)),
    numberCell(version),
    description
      ? cell(visible(description.operation), description.schemaChanged ? badge('note', 'schema changed') : '')
      : cell(aside('not described')),
    numberCell(description ? `+${description.filesAdded} −${description.filesRemoved}` : ''),
  ];
}

function changeCells({ time, locations, count, kind, source }, now) {
  const more = count - locations.length;
  const [one, many] = Object.hasOwn(KINDS, kind) ? KINDS[kind] : KINDS.tree;
  return [
    cell(ago(time, now)),
    cell(...locations.map(path), more ? aside(`and ${more} more`) : ''),
    cell(count === 1 ? `1 ${one}` : `${count} ${many}`),
    cell(visible(source)),
  ];
}

function summarize({ kafkaFailure, sources }) {
  const degraded = sources.filter((source) => source.coverage.state !== 'live').length;
  if (kafkaFailure) return ['down', 'Cannot read Kafka'];
  if (!sources.length) return ['degraded', 'No source heard yet'];
  return degraded ? ['degraded', `${degraded} of ${sources.length} sources degraded`] : ['live', 'All sources live'];
}

function showSummary([style, text], problem) {
  Object.assign(byId('summary'), { className: `badge ${style}`, textContent: text });
  Object.assign(byId('problem'), { hidden: !problem, textContent: problem });
}

function show(status) {
  const now = status.time;
  const since = new Date(status.since).toLocaleString();
  showSummary(summarize(status), status.kafkaFailure);
  byId('updated').textContent = `Topic ${status.topic} · updated ${new Date(now).toLocaleTimeString()}`;
  fill('sources', status.sources, (source) => sourceCells(source, now), 'No heartbeat has been heard.');
  fill('commits', status.commits, (commit) => commitCells(commit, now), `None since ${since}.`);
  fill('changes', status.changes, (change) => changeCells(change, now), `None since ${since}.`);
  plot(byId('rate'), status.timeline, 'pathsPerSecond', number);
  plot(byId('lag'), status.timeline, 'lagSeconds', duration);
}

async function refresh() {
  try {
    if (!document.hidden) {
      show(await get('/v1/status'));
      document.body.classList.remove('stale');
    }
  } catch (error) {
    showSummary(['down', 'Watcher unreachable'], `What is shown is out of date. ${error.message}`);
    document.body.classList.add('stale');
  }
  setTimeout(refresh, REFRESH_MILLIS);
}

async function lookUp(text) {
  const answer = await get(`/v1/status/path?location=${encodeURIComponent(text)}`);
  const state = answer.coverage.state;
  const change = answer.lastChange
    ? ['Last changed ', element('strong', '', ago(answer.lastChange, answer.time)), '.']
    : [`No change is known since ${new Date(answer.since).toLocaleString()}.`];
  return [
    element('p', '', badge(state), path(answer.location)),
    element('p', '', ...change, ` ${MEANING[state]} `, element('span', 'quiet', `(${visible(answer.coverage.reason)})`)),
  ];
}

byId('search').addEventListener('submit', async (event) => {
  event.preventDefault();
  const answer = await lookUp(byId('location').value.trim())
    .catch((error) => [element('p', 'error', visible(error.message))]);
  byId('answer').replaceChildren(...answer);
});

refresh();
