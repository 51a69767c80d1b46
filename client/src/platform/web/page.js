// The page around the canvas: its URL, its history, and what keeps it running.

const canvas = document.querySelector("canvas");
// Set only on a static host. That has no routes, so the invite goes in the URL's fragment, after `#`.
const site = globalThis.site;
// In a notebook the page is a frame's `srcdoc`, which has no address of its own, and only a base.
const root = new URL(site ? location.pathname : document.documentElement.dataset.root, document.baseURI);
const firstAddress = new URL(location.href);
// A chat app may include a trailing bracket or full stop in a link.
firstAddress.search = firstAddress.search.replace(/(%[0-9a-f]{2}|[.,;:!?)\]'*_])+$/i, "");
let address = location.href;

// The service worker caches this page, so that it can reload while the server is unreachable. The
// worker copies the files from the browser's cache, so it is registered only after they have loaded. A
// browser may refuse it, and has none outside HTTPS and localhost.
async function keepPage(tries) {
  const { serviceWorker } = navigator;
  await serviceWorker.register(new URL("service-worker.js", root)).catch(() => {});
  // A network error fails the worker's install, and the browser does not retry.
  await new Promise((resolve) => setTimeout(resolve, 10_000));
  if (tries > 1 && !(await serviceWorker.getRegistration())?.active) await keepPage(tries - 1);
}
if (document.documentElement.dataset.version) keepPage(5).catch(() => {});

// For scripts that drive the page: what the program would print.
const shared = (globalThis.bitstep ??= {});
shared.results = [];

export const print = (json) => void shared.results.push(JSON.parse(json));
export const log = (line) => console.log(line);

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const localTime = (date) => (isNaN(Date.parse(date)) ? undefined : timeFormat.format(new Date(date)));

// A room server rejects outdated copies of its own page. A static site is not one, so it sends no version.
export const version = () => (site ? undefined : document.documentElement.dataset.version);
export const hasOneRoom = () => document.querySelector("meta[name=one-room]") != null;
export const serverUrl = () => site?.server ?? root.href;
export const query = (key) => firstAddress.searchParams.getAll(key);
export const isFramed = () => window !== top;
export const linkTo = (room) => (site ? `${root}#${room}` : room);

const path = firstAddress.pathname.slice(root.pathname.length);
export const isReport = () => (site ? firstAddress.search === "?determinism" : /^determinism\/*$/.test(path));
export const goldens = () => globalThis.goldens;
export const goToReport = () => goTo(site ? "?determinism" : "determinism");

// Reloading an iframe's parent resets the frame's URL, so the room is kept in session storage.
function keptHash(hash) {
  try {
    if (hash !== undefined) sessionStorage.setItem(root.href, hash);
    return sessionStorage.getItem(root.href) ?? "";
  } catch {
    return "";
  }
}

const firstHash = site ? firstAddress.hash || (isFramed() ? keptHash() : "") : "";

// The invite that the page was opened with, if any.
export function invite() {
  if (site) return /(\/|%2f)r(\/|%2f)/i.test(firstHash) ? firstHash.slice(1) : undefined;
  return path.startsWith("r/") ? root.href + path : undefined;
}

export const isWatching = () => query("watch").length > 0 || /[?&]watch/i.test(firstHash);

export function setAddress(room, isWatching) {
  if (globalThis.embedded) return;
  const query = new URLSearchParams(firstAddress.search);
  query.delete("watch");
  if (site) {
    const hash = room ? `#${room}${isWatching ? "?watch" : ""}` : "";
    address = root + (room && String(query) ? `?${query}` : "") + hash;
    if (isFramed()) keptHash(hash);
  } else {
    const flags = [isWatching && "watch", String(query)].filter(Boolean).join("&");
    // A room that has moved keeps its URL here, since this origin has its token and its recording.
    const here = room && `${root}r/${room.split("/").pop()}`;
    const isHere = room && (room === here || String(address).toLowerCase().startsWith(here.toLowerCase()));
    address = isHere ? here + (flags && `?${flags}`) : root;
  }
  history.replaceState(history.state, "", address);
}

// Outside the menu, the page pushes one history entry. Back then stays on the page, and the program
// treats it as a key press.
let isCatchingBack = false;
let hasGoneBack = false;

export function catchBack(isWanted) {
  // An iframe shares its parent's history.
  isCatchingBack = isWanted && !isFramed();
  if (isCatchingBack && history.state !== "added") history.pushState("added", "", address);
}

export function takeBack() {
  const taken = hasGoneBack;
  hasGoneBack = false;
  return taken;
}

if (site) history.replaceState(history.state ?? "first", "");

addEventListener("popstate", ({ state }) => {
  // Pasting an invite into this tab's address bar changes only the hash, which would not reload the page.
  if (site && state === null) return location.reload();
  history.replaceState(state, "", address);
  if (state === "added") return;
  hasGoneBack = isCatchingBack;
  // The entry was left over from an earlier screen, and the person wants to leave.
  if (!isCatchingBack) history.back();
});

export const goTo = (target) => location.assign(new URL(target, root));

let copyWarning;

export function takeCopyWarning() {
  const taken = copyWarning;
  copyWarning = undefined;
  return taken;
}

export function copy(text) {
  // Outside HTTPS there is only `execCommand`, whose copy event gl.js fills from `clipboard`.
  const byCommand = () => {
    globalThis.clipboard = text;
    const isCopied = document.execCommand("copy");
    globalThis.clipboard = null;
    if (!isCopied) copyWarning = "the browser would not copy it. Select the link, and copy it yourself";
  };
  if (navigator.clipboard) navigator.clipboard.writeText(text).catch(byCommand);
  else byCommand();
}

// The program does not see presses on an HTML card, but its help text should name the device in use.
let isTouch = matchMedia("(pointer: coarse)").matches;
addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType !== "mouse"));

export function takeIsTouch() {
  const taken = isTouch;
  isTouch = undefined;
  return taken;
}

const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
export const wantsLessMotion = () => lessMotion.matches;

// While nothing moves, most of gl.js's animation frames are skipped. Any input draws the next.
const RESTING_GAP = 500;
let restsUntil = 0;
// A gamepad raises no events, and must be read in every frame.
let hasPad = false;
addEventListener("gamepadconnected", () => (hasPad = true));
export const setResting = (isResting) => void (restsUntil = isResting && !hasPad ? performance.now() + RESTING_GAP : 0);
for (const kind of ["pointermove", "pointerdown", "pointerup", "touchend", "click", "wheel", "drop", "keydown", "resize"]) {
  addEventListener(kind, () => (restsUntil = 0), { capture: true });
}
const animate = globalThis.animation;
globalThis.animation = () => (performance.now() < restsUntil ? requestAnimationFrame(animation) : animate());

// An iPhone has full screen only for videos.
export const hasFullScreen = () => Boolean(document.fullscreenEnabled);

export const isFullScreen = () => Boolean(document.fullscreenElement);

export function setFullScreen(isWanted) {
  const change = isWanted ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
  change?.catch(() => {});
}

// A phone may take the WebGL context from a page in the background. A reload rejoins its match.
canvas.addEventListener("webglcontextlost", () => requestAnimationFrame(() => location.reload()));

let wantsAwake = false;
let wakeLock;

export function keepAwake(isWanted) {
  wantsAwake = isWanted;
  wakeLock?.then((lock) => lock?.release());
  wakeLock = isWanted ? navigator.wakeLock?.request("screen").catch(() => {}) : undefined;
}

// The browser releases the wake lock of a hidden page.
document.addEventListener("visibilitychange", () => keepAwake(wantsAwake));

// WebKit grants a wake lock only after a request in a user gesture, and a guest joins without one.
for (const kind of ["mouseup", "touchend", "keydown"]) {
  addEventListener(kind, async () => {
    if (wantsAwake && !(await wakeLock)) keepAwake(wantsAwake);
  });
}

canvas.addEventListener("contextmenu", (event) => event.preventDefault());
