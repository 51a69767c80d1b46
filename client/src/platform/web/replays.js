// The replays that the page keeps. Each is put in IndexedDB a part at a time as it is recorded, so
// that closing the tab loses no more than the last. Where that is refused they last as long as the tab.

// By name: the size and parts of each that is in memory.
const loaded = new Map();
// The names of the library's replays, and of those among them that the browser has not kept.
const listed = new Set();
const unkept = new Set();
// Those that another tab has deleted. What this one has loaded of them can still be watched.
const lost = new Set();
const loading = new Set();
// Those that this tab goes on with. What another tab has added to them since must not be taken in.
const resumed = new Set();
export const resumeReplay = (name) => void resumed.add(name);

// So many of the newest recordings are loaded at the start, since a reload goes on with one at once.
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
    // After a part that is missing, the rest would only be damage.
    parts.forEach(({ offset, bytes }) => offset === (replaySize(name) ?? 0) && add(name, bytes));
  } finally {
    // One that cannot be read is empty, and so is not waited for again.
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

// Gives whether the replay can be read now.
export function loadReplay(name) {
  if (listed.has(name) && !loaded.has(name) && !loading.has(name)) load(name).catch(() => {});
  if (unkept.has(name) && loaded.has(name)) storeAgain(name);
  return !loading.has(name);
}

// Two tabs may record one match in the same second, and neither knows the other's names.
const tab = Math.random().toString(36).slice(2, 6);

export function createReplay(wanted) {
  let name = wanted.replace(/\.bsr$/, `_${tab}.bsr`);
  for (let number = 2; listed.has(name); number++) name = wanted.replace(/\.bsr$/, `_${tab}-${number}.bsr`);
  add(name, new Uint8Array());
  listed.add(name);
  return name;
}

// For one that is not to join the library.
export const addUnlisted = (name, view) => add(name, view.slice());

let refusal;

function noteRefusal(name, error) {
  if (unkept.has(name) || !loaded.has(name)) return;
  unkept.add(name);
  refusal = error?.name === "QuotaExceededError" ? "its storage is full" : "it lets this site store nothing";
}

// Why the browser is not keeping a replay. It is given once for each.
export function takeRefusal() {
  const taken = refusal;
  refusal = undefined;
  return taken;
}

// In one transaction, so that a tab that is closed meanwhile leaves the old bytes or the new.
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

// In place of whatever is stored of it.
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
    // After a part that was refused, this one alone would be of no use.
    if (unkept.has(name)) return putWhole(parts, name, replayBytes(name, 0));
    // Whatever is stored from here on is of bytes that this replaces, such as another tab's last block.
    parts.delete(IDBKeyRange.bound([name, part.offset], [name, Infinity]));
    parts.put(part);
    // Another tab may have deleted it in mid-match.
    parts.getKey([name, 0]).onsuccess = ({ target }) => {
      if (target.result || !(listed.has(name) || lost.has(name))) return;
      parts.put({ name, offset: 0, bytes: replayBytes(name, 0) });
    };
  });
}

// Another tab may have put the whole replay in the place of this part.
function beginsOtherwise(bytes, [first]) {
  return first?.offset === 0 && first.bytes.some((byte, index) => index < bytes.length && byte !== bytes[index]);
}

// More may be stored than these bytes, by another tab that is recording.
function areAllStored(bytes, parts) {
  let size = 0;
  for (const part of parts) {
    const isSame = (byte, index) => size + index >= bytes.length || byte === bytes[size + index];
    if (part.offset !== size || !part.bytes.every(isSame)) break;
    size += part.bytes.length;
  }
  return size >= bytes.length;
}

// Stores a listed replay, unless all of it is stored. If it is not loaded, `view` has its bytes.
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

// A part goes only once the browser has stored the whole replay that has its frames. Transactions
// run in order, so this one ends after those that wrote it.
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

// For when there may be room again.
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

// Takes in what is stored, which other tabs may have added to or deleted from.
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

// A page that was written for one replay keeps nothing.
if (!globalThis.embedded) {
  try {
    database = await openDatabase();
    await refresh();
    await Promise.all([...listed].filter(isRecording).slice(-PRELOADED).map(load));
    const catchUp = () => refresh().then(storeUnkept, () => {});
    addEventListener("focus", catchUp);
    otherTabs = Object.assign(new BroadcastChannel(`${database.name} replays`), { onmessage: catchUp });
  } catch {
    // The first recording says that nothing is kept.
  }
}
