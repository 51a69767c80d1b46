// The page around the canvas: its address, its dialog, and what keeps it running.

const canvas = document.querySelector("canvas");
const dialog = document.querySelector("dialog");
const field = dialog.querySelector("input");
const root = new URL(document.documentElement.dataset.root, location.href);
const firstAddress = new URL(location.href);
// A chat may take the bracket or the full stop after a link for a part of it.
firstAddress.search = firstAddress.search.replace(/(%[0-9a-f]{2}|[.,;:!?)\]'*_])+$/i, "");

// For scripts that drive the page: what the program would print, and what the canvas shows.
const shared = (globalThis.bitstep ??= {});
Object.assign(shared, { results: [], texts: [], buttons: [] });

export const print = (json) => void shared.results.push(JSON.parse(json));
export const log = (line) => console.log(line);
export const date = () => `${new Date().toISOString().slice(0, 19)}Z`;
export const version = () => document.documentElement.dataset.version;
export const serverUrl = () => root.href;
export const path = () => firstAddress.pathname.slice(root.pathname.length);
export const query = (key) => firstAddress.searchParams.getAll(key);

export function crash(message) {
  console.error(message);
  document.querySelector("main").hidden = false;
  document.getElementById("status").textContent =
    `The game has stopped. Reload the page to go on. (${message})`;
}

export function describe(json) {
  Object.assign(shared, JSON.parse(json));
  canvas.ariaLabel = [...shared.texts, ...shared.buttons.map(([label]) => label)].join(". ");
}

export function setAddress(room, isWatching) {
  const isOurs = room?.startsWith(root.href);
  history.replaceState(null, "", isOurs ? room + (isWatching ? "?watch" : firstAddress.search) : root);
}

export function copy(text) {
  // Outside HTTPS there is only the old command, whose event gl.js fills from `clipboard`. Where
  // that is refused too, the player is shown the text, to copy it themselves.
  const byCommand = () => {
    globalThis.clipboard = text;
    const isCopied = document.execCommand("copy");
    globalThis.clipboard = null;
    if (!isCopied) openDialog("Copy this link", text, text.length);
  };
  if (navigator.clipboard) navigator.clipboard.writeText(text).catch(byCommand);
  else byCommand();
}

// An iPhone has it only for videos.
export const hasFullScreen = () => Boolean(document.fullscreenEnabled);

export function setFullScreen(isWanted) {
  const change = isWanted ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
  change?.catch(() => {});
}

// A hidden tab gets no animation frames, and its own timers slow to one a second. A worker's do not.
shared.repeat = (milliseconds, call) => {
  const script = new Blob([`setInterval(() => postMessage(0), ${milliseconds})`], { type: "text/javascript" });
  return Object.assign(new Worker(URL.createObjectURL(script)), { onmessage: () => call() });
};

export const keepCalling = (pump) => void (shared.pump = shared.repeat(8, pump));

// A phone may take the graphics away from a page in the background. A reload rejoins its match.
canvas.addEventListener("webglcontextlost", () => requestAnimationFrame(() => location.reload()));

let wantsAwake = false;
let wakeLock;

export function keepAwake(isWanted) {
  wantsAwake = isWanted;
  wakeLock?.then((lock) => lock?.release());
  wakeLock = isWanted ? navigator.wakeLock?.request("screen").catch(() => {}) : undefined;
}

// The browser takes the lock away from a page that is hidden.
document.addEventListener("visibilitychange", () => keepAwake(wantsAwake));

// WebKit refuses it until it has been asked for in a gesture, and a guest comes in without one.
for (const kind of ["mouseup", "touchend", "keydown"]) {
  addEventListener(kind, async () => {
    if (wantsAwake && !(await wakeLock)) keepAwake(wantsAwake);
  });
}

export function openDialog(title, text, limit) {
  dialog.querySelector("span").textContent = title;
  Object.assign(field, { value: text, maxLength: limit });
  dialog.returnValue = "";
  dialog.showModal();
  field.select();
}

export const closeDialog = () => dialog.close();
export const isDialogOpen = () => dialog.open;
export const dialogAnswer = () => (dialog.returnValue ? field.value.trim() : undefined);
dialog.addEventListener("close", () => canvas.focus());
// gl.js takes every paste for the canvas.
dialog.addEventListener("paste", (event) => event.stopPropagation());

// The program refuses a larger file by its size.
const READ_LIMIT = 256 << 20;
const arrived = [];

async function takeIn(files) {
  const read = async (file) => {
    const bytes = new Uint8Array(file.size > READ_LIMIT ? 0 : await file.arrayBuffer());
    return { name: file.name, size: file.size, bytes };
  };
  arrived.push(...(await Promise.all([...files].slice(0, 2).map(read))));
}

export const takeFiles = () => arrived.splice(0);

const picker = document.getElementById("picker");
export const chooseFiles = () => picker.click();

picker.addEventListener("change", async () => {
  await takeIn(picker.files);
  // Otherwise choosing the same file again would be no change.
  picker.value = "";
});

// Ahead of gl.js, which garbles file names that are not ASCII.
document.addEventListener("drop", (event) => {
  event.preventDefault();
  event.stopPropagation();
  takeIn(event.dataTransfer.files);
});
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

// WebKit opens a file picker or the keyboard, and copies text, only while it is handling the tap or
// the key. So a press on a card is acted on at once, and not at the next animation frame.
for (const kind of ["mouseup", "touchend", "keydown"]) {
  addEventListener(kind, (event) => {
    const hasCard = shared.texts.length > 0;
    if (event.target !== canvas || !hasCard || event.repeat) return;
    wasm_exports.frame();
    // The key that opened the dialog would be typed into it.
    if (dialog.open) event.preventDefault();
  });
}
