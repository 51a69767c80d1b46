// What the page keeps in the browser: settings, and the notes on its replays.

// Many games may share the origin of a static host.
const ownKey = (key) => (globalThis.site ? `${site.name} ${key}` : key);

export function readText(key) {
  try {
    return localStorage.getItem(ownKey(key)) ?? "";
  } catch {
    return "";
  }
}

export const writeText = (key, text) => localStorage.setItem(ownKey(key), text);

// Without storage, a reload only forgets what was chosen in the menu, and what was being watched.
function readForTab(key) {
  try {
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

function writeForTab(key, text) {
  try {
    sessionStorage.setItem(key, text);
  } catch {}
}

export const keptForTab = () => readForTab("menu");
export const keepForTab = (text) => writeForTab("menu", text);

// Following a link to the site opens the menu, not the viewer. An iframe cannot tell that from a reload.
const isNewVisit = window === top && performance.getEntriesByType("navigation")[0]?.type === "navigate";
let viewer;

export const viewerKeptForTab = () => (isNewVisit ? "" : readForTab(ownKey("viewer")));

export function keepViewerForTab(text) {
  if (text !== viewer) writeForTab(ownKey("viewer"), (viewer = text));
}
