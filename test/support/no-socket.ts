/** Stands in for the OpenAI provider's `post`, and hands each request to the global `fetch`, which tests stub. */
export async function post(url, headers, body, timeoutMs) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  try {
    const response = await fetch(url, { method: 'POST', headers, body, signal: abort.signal });
    const { status } = response;
    return { status, headers: Object.fromEntries(response.headers), text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}
