// Caches the page, for a reload while its server is unreachable. The page then starts at its old
// origin, whose storage has its rejoin token and its recording.
//
// The server prepends `CLIENT`: the `version`, the `page` and the paths of the `files`. So a new
// version is a new worker, and no URL with a room's code in it is ever stored.

// The timeout for the start of the server's response, in milliseconds. The body has no timeout.
const PATIENCE = 3000;
// The statuses with which a proxy asks for a password or a challenge. The user must see those pages.
const CHALLENGES = [401, 403, 407];

const root = registration.scope;
const cacheName = `${root} ${CLIENT.version}`;
const files = CLIENT.files.map((path) => new URL(`app/${CLIENT.version}/${path}`, root).href);

addEventListener("install", (event) => event.waitUntil(keepFiles().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropOtherVersions()));

addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  if (mode === "navigate" && isPage(url)) event.respondWith(page(event));
  // A file's URL holds its version, so a cached copy is never stale.
  if (files.includes(url)) event.respondWith(kept(url).then((file) => file ?? fetch(event.request)));
});

async function keepFiles() {
  await (await caches.open(cacheName)).addAll(files);
}

async function dropOtherVersions() {
  const isOther = (name) => name.startsWith(`${root} `) && name !== cacheName;
  await Promise.all((await caches.keys()).filter(isOther).map((name) => caches.delete(name)));
}

const kept = (url) => caches.match(url, { cacheName, ignoreVary: true }).catch(() => {});

// The front page, or an invite.
const isPage = (url) => /^(r\/[0-9a-z]{24}\/?)?([?#]|$)/i.test(url.slice(root.length));

// A redirect has the status 0.
const isErrorPage = ({ status }) => status >= 400 && !CHALLENGES.includes(status);

async function page(event) {
  const asking = fetch(event.request);
  const timeUp = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const answer = await Promise.race([asking, timeUp]).catch(() => {});
  if (answer && !isErrorPage(answer)) return answer;

  const isAllKept = (await Promise.all(files.map(kept))).every(Boolean);
  if (!isAllKept) return asking;
  event.waitUntil(replaceIfStale(asking, event.resultingClientId).catch(() => {}));
  const html = CLIENT.page.replaceAll("{root}", new URL(root).pathname).replace("{preview}", "");
  const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store", "referrer-policy": "no-referrer" };
  return new Response(html, { headers });
}

// A server that was only slow may have another version. If so, clear the cache and reload: with no
// cached copy, the next load waits for the server.
async function replaceIfStale(asking, clientId) {
  const answer = await asking;
  if (!answer.ok) return;
  const version = /data-version="(\w+)"/.exec(await answer.text())?.[1];
  if (!version || version === CLIENT.version) return;
  await caches.delete(cacheName);
  const client = await clients.get(clientId);
  await client.navigate(client.url);
}
