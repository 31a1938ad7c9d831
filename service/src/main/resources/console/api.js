// Calls to the service. The token lives in this module alone, and leaves it only as a header.

const POLL_MILLIS = 2000;
const SIGN_IN_REASONS = ['UNAUTHENTICATED', 'TOKEN_EXPIRED'];

/** What a proxy answers while it has no replica. */
const GATEWAY_STATUSES = [502, 503, 504];

let token = '';

/** Fires 'refused' when the service wants another token. */
export const session = new EventTarget();

export const hasToken = () => token !== '';

export function useToken(typed) {
  token = typed.trim().replace(/^bearer\s+/i, '');
}

function refusal(reason, message) {
  const error = Object.assign(new Error(message), { reason });
  if (SIGN_IN_REASONS.includes(reason)) session.dispatchEvent(new CustomEvent('refused', { detail: error }));
  return error;
}

function unreachable(error) {
  throw error.name === 'AbortError' ? error : refusal('UNREACHABLE', 'The service does not answer.');
}

/** Yields each line of an answer. It reads only when asked for a line, which is what holds the service back. */
export async function* lines(route, request, signal) {
  if (/[^ -~]/.test(token)) throw refusal('UNAUTHENTICATED', 'A token has only printable ASCII characters.');
  const response = await fetch(`/console/api/${route}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(request),
    signal,
  }).catch(unreachable);
  if (!response.ok) {
    const [, reason, message] = /^([A-Z_]+): (.*)/s.exec(await response.text()) ?? [];
    if (!reason && GATEWAY_STATUSES.includes(response.status)) unreachable({});
    throw refusal(reason, message ?? `The service answered with status ${response.status}.`);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const parts = value.split('\n');
    parts[0] = rest + parts[0];
    rest = parts.pop();
    for (const part of parts) {
      signal.throwIfAborted();
      const line = JSON.parse(part);
      if (line.error) throw refusal(line.error.reason, line.error.message);
      yield line;
    }
  }
}

export async function call(route, request, signal) {
  const [answer] = await Array.fromAsync(lines(route, request, signal));
  return answer;
}

export const pause = (millis = POLL_MILLIS) => new Promise(resume => setTimeout(resume, millis));

/** Asks again and again while the page is visible, until the signal aborts. Shows an answer only if it is new. */
export async function poll(route, request, signal, show, fail) {
  for (let shown; !signal.aborted; await pause()) {
    if (document.hidden && shown) continue;
    try {
      const answer = await call(route, request, signal);
      const text = JSON.stringify(answer);
      if (text !== shown) show(answer);
      shown = text;
    } catch (error) {
      shown = undefined;
      if (!signal.aborted) fail(error);
    }
  }
}
