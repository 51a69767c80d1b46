// The timeout for a request, in milliseconds.
const PATIENCE = 2000;

// Who answers the room server's `ping` route: "server", "spent" for one that is over its quota, "stranger" or "nobody".
export async function whoAnswers(url) {
  const ask = (mode) =>
    fetch(url, { mode, cache: "no-store", signal: AbortSignal.timeout(PATIENCE) }).catch(() => {});
  const answer = await ask("cors");
  if (answer) return { 204: "server", 429: "spent" }[answer.status] ?? "stranger";
  // A cross-origin error page fails just like no answer, unless the request is "no-cors".
  if (new URL(url).origin === location.origin || !(await ask("no-cors"))) return "nobody";
  // The network may have come back between the two requests.
  return (await ask("cors"))?.status === 204 ? "server" : "stranger";
}
