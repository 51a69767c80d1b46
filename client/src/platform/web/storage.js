// What the page keeps in the browser: settings, a secret for each room, and replays.

const shared = (globalThis.bitstep ??= {});

export function readSettings() {
  try {
    return localStorage.getItem("settings") ?? undefined;
  } catch {
    return undefined;
  }
}

export const writeSettings = (text) => localStorage.setItem("settings", text);

// In milliseconds. A tab that is killed or frozen cannot say so, and only stops marking its entry.
const BEAT = 1000;
const ABANDONED = 3500;
const STALE = 7 * 24 * 3600_000;

const keysOf = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
const entry = (key) => JSON.parse(localStorage.getItem(key));
const age = (key) => Date.now() - entry(key).seen;
const isFree = (key) => entry(key).isClosed || age(key) > ABANDONED;

// Whether this tab is new to a room in which every place of this browser's is held by an open tab.
export function isOpenElsewhere(room) {
  try {
    const keys = keysOf(`room ${room} `);
    return !sessionStorage.getItem(room) && keys.length > 0 && !keys.some(isFree);
  } catch {
    return false;
  }
}

// The reload also reads what the other tab has recorded since this one was loaded.
export function bringHere(room) {
  const key = sessionStorage.getItem(room) ?? keysOf(`room ${room} `)[0];
  if (key) sessionStorage.setItem(room, key);
  location.reload();
}

// A reloaded or duplicated tab finds its entry by its session. A new tab takes one whose tab has
// closed. An entry belongs to the last slot that was opened on it, and no other writes to it.
export class TokenSlot {
  constructor(room) {
    const left = keysOf(`room ${room} `).find(isFree);
    keysOf("room ").filter((key) => key !== left && age(key) > STALE).forEach((key) => localStorage.removeItem(key));

    const own = sessionStorage.getItem(room);
    this.key = own && entry(own) ? own : (left ?? `room ${room} ${Math.random()}`);
    sessionStorage.setItem(room, this.key);
    this.text = entry(this.key)?.text ?? "";
    this.owner = Math.random();
    this.store(false);
    this.beat = shared.repeat(BEAT, () => this.mark(false));
    this.onHide = () => this.mark(true);
    addEventListener("pagehide", this.onHide);
  }

  read() {
    return this.text;
  }

  write(text) {
    this.text = text;
    this.mark(false);
  }

  close(isDiscarded) {
    this.beat.terminate();
    removeEventListener("pagehide", this.onHide);
    if (isDiscarded && this.isOurs()) localStorage.removeItem(this.key);
    if (isDiscarded) this.text = "";
    this.mark(true);
  }

  isOurs() {
    return (entry(this.key)?.owner ?? this.owner) === this.owner;
  }

  mark(isClosed) {
    if (this.isOurs()) this.store(isClosed);
  }

  store(isClosed) {
    const { key, text, owner } = this;
    if (text) localStorage.setItem(key, JSON.stringify({ text, owner, isClosed, seen: Date.now() }));
  }
}

// By name: each replay's size and parts. The parts are also put in IndexedDB as they come, so that
// closing the tab loses no more than the last. Where that is refused they last as long as the tab.
const replays = new Map();
// Only so many of the newest are loaded, so that the page starts as quickly after years of play.
const LISTED = 200;
const ready = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const opening = indexedDB.open("bitstep", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("parts", { keyPath: ["name", "offset"] });
  const opened = await ready(opening);
  const store = () => opened.transaction("parts").objectStore("parts");
  const starts = (await ready(store().getAllKeys())).filter(([, offset]) => offset === 0);
  const [oldest = ""] = starts.slice(-LISTED)[0] ?? [];
  const parts = await ready(store().getAll(IDBKeyRange.lowerBound([oldest])));
  // After a part that is missing, the rest would only be damage.
  parts.forEach(({ name, offset, bytes }) => offset === (replays.get(name)?.size ?? 0) && add(name, bytes));
  return opened;
}

const database = await openDatabase().catch(() => {});

function add(name, bytes) {
  const replay = replays.get(name) ?? { size: 0, parts: [] };
  replays.set(name, replay);
  replay.parts.push(bytes);
  replay.size += bytes.length;
}

export const replaySize = (name) => replays.get(name)?.size;
export const replayNames = () => [...replays.keys()].filter((it) => !replays.get(it).isVisitor).sort().reverse();

// Two tabs may record one match in the same second, and neither knows the other's names.
const tab = Math.random().toString(36).slice(2, 6);

export function createReplay(wanted) {
  const name = unused(wanted.replace(/\.bsr$/, `_${tab}.bsr`));
  add(name, new Uint8Array());
  return name;
}

export function addVisitor({ name: wanted, size, bytes }) {
  const name = unused(wanted);
  replays.set(name, { size, parts: [bytes], isVisitor: true });
  return name;
}

function unused(wanted) {
  let name = wanted;
  for (let number = 2; replays.has(name); number++) name = wanted.replace(/(\.bsr)?$/, `-${number}$1`);
  return name;
}

let refusal;

export function appendToReplay(name, view) {
  const part = { name, offset: replaySize(name), bytes: view.slice() };
  add(name, part.bytes);
  try {
    const transaction = database.transaction("parts", "readwrite");
    transaction.onabort = () => (refusal ??= transaction.error.name);
    transaction.objectStore("parts").put(part);
  } catch {
    refusal ??= "no database";
  }
}

// Why replays are not being kept. It is given once.
export function takeRefusal() {
  const news = refusal || undefined;
  if (news) refusal = "";
  return news;
}

export function replayBytes(name, offset) {
  const { size, parts } = replays.get(name);
  const bytes = new Uint8Array(Math.max(0, size - offset));
  let start = -offset;
  for (const part of parts) {
    if (start + part.length > 0) bytes.set(part.subarray(Math.max(0, -start)), Math.max(0, start));
    start += part.length;
  }
  return bytes;
}

export function downloadReplay(name) {
  const href = URL.createObjectURL(new Blob(replays.get(name).parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

shared.replayBytes = replayBytes;
