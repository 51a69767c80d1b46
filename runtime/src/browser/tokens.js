// The rejoin token of each room, in local storage, and the timer that keeps a hidden tab in its room.

// A hidden tab gets no animation frames, and its timers are throttled to one a second. A worker's are not.
function repeat(milliseconds, call) {
  const script = new Blob([`setInterval(() => postMessage(0), ${milliseconds})`], { type: "text/javascript" });
  return Object.assign(new Worker(URL.createObjectURL(script)), { onmessage: () => call() });
}

// The global keeps the worker from being collected.
export const keepCalling = (pump) => void ((globalThis.bitstep ??= {}).pump = repeat(8, pump));

// In milliseconds. Each tab marks its entry with a heartbeat, since a killed or frozen tab cannot say so.
const BEAT = 1000;
const ABANDONED = 3500;
const STALE = 7 * 24 * 3600_000;

const keysOf = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
const entry = (key) => JSON.parse(localStorage.getItem(key));
const age = (key) => Date.now() - entry(key).seen;
const isFree = (key) => entry(key).isClosed || age(key) > ABANDONED;

// A slot's name is a room's code, plus "-watching" for a member who came to watch. Its text is a `SavedSeat`.
const nameOf = (key) => key.split(" ")[1];
const isOwn = (key) => sessionStorage.getItem(nameOf(key)) === key;
const hasSat = (key) => JSON.parse(entry(key).text).names.length > 0;

// The entries with this name: those that have had a seat first, and then the most recent.
const entriesOf = (name) => keysOf(`room ${name} `).sort((a, b) => hasSat(b) - hasSat(a) || age(a) - age(b));

// This browser's entries that a link to a room may refer to. The entry of a spectator who sat down
// matches both kinds of link.
function placesFor(room, isWatching) {
  const cameToWatch = entriesOf(`${room}-watching`);
  if (isWatching) return cameToWatch.filter((key) => hasSat(key) || isOwn(key));
  return [...entriesOf(room), ...cameToWatch.filter(hasSat)];
}

// Whether this tab is new to the room, and every matching entry is held by another open tab.
export function isOpenElsewhere(room, isWatching) {
  try {
    const keys = placesFor(room, isWatching);
    return keys.length > 0 && !keys.some((key) => isOwn(key) || isFree(key));
  } catch {
    return false;
  }
}

// The reload also reads what the other tab has recorded since this one was loaded.
export function bringHere(room, isWatching) {
  const keys = placesFor(room, isWatching);
  const key = keys.find(isOwn) ?? keys[0];
  if (key) sessionStorage.setItem(nameOf(key), key);
  location.reload();
}

export function leftBehind() {
  try {
    return keysOf("room ").filter(isFree).map((key) => entry(key).text);
  } catch {
    return [];
  }
}

// A reloaded or duplicated tab finds its entry through session storage. A new tab takes an entry whose
// tab has closed. Only the last slot opened on an entry may write to it.
export class TokenSlot {
  constructor(room) {
    const left = entriesOf(room).find(isFree);
    keysOf("room ").filter((key) => key !== left && age(key) > STALE).forEach((key) => localStorage.removeItem(key));

    const own = sessionStorage.getItem(room);
    this.key = own && entry(own) ? own : (left ?? `room ${room} ${Math.random()}`);
    sessionStorage.setItem(room, this.key);
    this.text = entry(this.key)?.text ?? "";
    this.owner = Math.random();
    this.store(false);
    this.beat = repeat(BEAT, () => this.mark(false));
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
