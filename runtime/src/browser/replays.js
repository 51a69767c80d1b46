// The page's replay storage. Each replay is written to IndexedDB a part at a time as it is recorded, so
// closing the tab loses at most the last part. If IndexedDB is refused, replays last as long as the
// tab.

// The size and parts of each replay in memory, by name.
const loaded = new Map();
// The names of the library's replays, and of those that the browser has failed to store.
const listed = new Set();
const unkept = new Set();
// Replays that another tab has deleted. What this tab has loaded of them can still be watched.
const lost = new Set();
const loading = new Set();
// Replays that this tab has resumed recording. Anything that another tab has since added must be ignored.
const resumed = new Set();
export const resumeReplay = (name) => void resumed.add(name);

// How many of the newest recordings are loaded at startup, since a reload resumes one at once.
const PRELOADED = 200;
const isRecording = (name) => /^\d{4}-\d\d-\d\d_/.test(name);

const ready = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function openDatabase() {
  const opening = indexedDB.open(globalThis.site?.name ?? "bitstep", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("parts", { keyPath: ["name", "offset"] });
  return ready(opening);
}

let database;
// Tells the other tabs of a deletion.
let otherTabs;
const store = (mode) => database.transaction("parts", mode).objectStore("parts");
const partsOf = (name) => IDBKeyRange.bound([name, 0], [name, Infinity]);

async function load(name) {
  loading.add(name);
  try {
    const parts = await ready(store().getAll(partsOf(name)));
    if (resumed.has(name)) return;
    // Stop at a missing part, since the bytes after it would be corrupt.
    parts.forEach(({ offset, bytes }) => offset === (replaySize(name) ?? 0) && add(name, bytes));
  } finally {
    // An unreadable replay becomes empty, so that it is not waited for again.
    add(name, new Uint8Array());
    loading.delete(name);
  }
}

function add(name, bytes) {
  const replay = loaded.get(name) ?? { size: 0, parts: [] };
  loaded.set(name, replay);
  replay.parts.push(bytes);
  replay.size += bytes.length;
}

export const replaySize = (name) => loaded.get(name)?.size;
export const replayNames = () => [...listed];
export const isListed = (name) => listed.has(name);
export const isKept = (name) => !unkept.has(name) && !lost.has(name);

// Starts loading the replay if needed, and returns whether it can be read now.
export function loadReplay(name) {
  if (listed.has(name) && !loaded.has(name) && !loading.has(name)) load(name).catch(() => {});
  if (unkept.has(name) && loaded.has(name)) storeAgain(name);
  return !loading.has(name);
}

// A suffix for this tab's file names, since two tabs may record one match in the same second.
const tab = Math.random().toString(36).slice(2, 6);

export function createReplay(wanted) {
  let name = wanted.replace(/\.bsr$/, `_${tab}.bsr`);
  for (let number = 2; listed.has(name); number++) name = wanted.replace(/\.bsr$/, `_${tab}-${number}.bsr`);
  add(name, new Uint8Array());
  listed.add(name);
  return name;
}

// Loads a replay without adding it to the library.
export const addUnlisted = (name, view) => add(name, view.slice());

let refusal;

function noteRefusal(name, error) {
  if (unkept.has(name) || !loaded.has(name)) return;
  unkept.add(name);
  refusal = error?.name === "QuotaExceededError" ? "its storage is full" : "it lets this site store nothing";
}

// Returns why the browser has failed to store a replay, once for each replay.
export function takeRefusal() {
  const taken = refusal;
  refusal = undefined;
  return taken;
}

// Uses one transaction, so that a tab that is closed meanwhile leaves the old bytes or the new.
export function replaceReplay(name, view) {
  loaded.delete(name);
  add(name, new Uint8Array());
  appendToReplay(name, view);
  resumed.add(name);
}

// Runs `change` on the store, in one transaction.
function write(name, change) {
  try {
    const parts = store("readwrite");
    parts.transaction.onabort = () => noteRefusal(name, parts.transaction.error);
    change(parts);
  } catch (error) {
    noteRefusal(name, error);
  }
}

// Replaces all the stored parts of a replay with one.
function putWhole(parts, name, bytes) {
  parts.delete(partsOf(name));
  parts.put({ name, offset: 0, bytes });
  parts.transaction.oncomplete = () => unkept.delete(name);
}

export function appendToReplay(name, view) {
  const part = { name, offset: replaySize(name), bytes: view.slice() };
  add(name, part.bytes);
  if (lost.delete(name)) listed.add(name);
  write(name, (parts) => {
    // After a part was refused, this part alone would be useless.
    if (unkept.has(name)) return putWhole(parts, name, replayBytes(name, 0));
    // Delete any stored parts from this offset on, such as another tab's last block.
    parts.delete(IDBKeyRange.bound([name, part.offset], [name, Infinity]));
    parts.put(part);
    // Another tab may have deleted it in mid-match.
    parts.getKey([name, 0]).onsuccess = ({ target }) => {
      if (target.result || !(listed.has(name) || lost.has(name))) return;
      parts.put({ name, offset: 0, bytes: replayBytes(name, 0) });
    };
  });
}

// Whether the stored replay starts differently, as when another tab has replaced this part with the whole.
function beginsOtherwise(bytes, [first]) {
  return first?.offset === 0 && first.bytes.some((byte, index) => index < bytes.length && byte !== bytes[index]);
}

// Whether the stored parts begin with `bytes`. Another tab that is recording may have stored more.
function areAllStored(bytes, parts) {
  let size = 0;
  for (const part of parts) {
    const isSame = (byte, index) => size + index >= bytes.length || byte === bytes[size + index];
    if (part.offset !== size || !part.bytes.every(isSame)) break;
    size += part.bytes.length;
  }
  return size >= bytes.length;
}

// Stores a listed replay, unless it is fully stored already. If it is not loaded, `view` has its bytes.
export function storeAgain(name, view) {
  if (!loaded.has(name)) add(name, view.slice());
  write(name, (parts) => {
    parts.getAll(partsOf(name)).onsuccess = ({ target }) => {
      if (!loaded.has(name)) return;
      const bytes = replayBytes(name, 0);
      if (areAllStored(bytes, target.result)) unkept.delete(name);
      else if (unkept.has(name) || !beginsOtherwise(bytes, target.result)) putWhole(parts, name, bytes);
      if (lost.delete(name)) listed.add(name);
    };
  });
}

// Deletes a partial replay, but only once the browser has stored the whole replay that has its frames.
// Transactions run in order, so this one completes after those that wrote the whole.
export function dropPart(name) {
  if (!database) return deleteReplay(name);
  store("readwrite").transaction.oncomplete = () => {
    if ([...unkept].every((other) => other === name)) deleteReplay(name);
  };
}

export function deleteReplay(name) {
  [loaded, listed, unkept, lost].forEach((names) => names.delete(name));
  if (!database) return;
  store("readwrite").delete(partsOf(name)).transaction.oncomplete = () => {
    otherTabs?.postMessage("deleted");
    storeUnkept();
  };
}

// Retries the refused replays, for when storage may have room again.
const storeUnkept = () => unkept.forEach((name) => loaded.has(name) && storeAgain(name));

export function replayBytes(name, offset) {
  const { size, parts } = loaded.get(name);
  const bytes = new Uint8Array(Math.max(0, size - offset));
  let start = -offset;
  for (const part of parts) {
    if (start + part.length > 0) bytes.set(part.subarray(Math.max(0, -start)), Math.max(0, start));
    start += part.length;
  }
  return bytes;
}

(globalThis.bitstep ??= {}).replayBytes = replayBytes;

// Syncs with the database, which other tabs may have added to or deleted from.
async function refresh() {
  const grown = new Set();
  const missing = new Set(listed);
  for (const [name, offset] of await ready(store().getAllKeys())) {
    listed.add(name);
    [missing, lost].forEach((names) => names.delete(name));
    if (offset === replaySize(name)) grown.add(name);
  }
  for (const name of missing) {
    if (!unkept.has(name) && listed.delete(name)) lost.add(name);
  }
  await Promise.all([...grown].map(load));
}

// A standalone replay page stores nothing.
if (!globalThis.embedded) {
  try {
    database = await openDatabase();
    await refresh();
    await Promise.all([...listed].filter(isRecording).slice(-PRELOADED).map(load));
    const catchUp = () => refresh().then(storeUnkept, () => {});
    addEventListener("focus", catchUp);
    otherTabs = Object.assign(new BroadcastChannel(`${database.name} replays`), { onmessage: catchUp });
  } catch {
    // The first recording will report that storage is unavailable.
  }
}
