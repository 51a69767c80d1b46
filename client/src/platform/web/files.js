// Files that the page receives: dropped, chosen, named in its URL, or embedded in it.

// The limit on the total size of one batch of files, in bytes.
const LIMIT = 256 << 20;
const TOO_LARGE = `it is past the limit of ${LIMIT >> 20} MiB at a time`;
// The timeout between two chunks of a download, in milliseconds.
const PATIENCE = 20_000;

// The queue of received files. Each has a name, and its bytes or a problem.
const arrived = [];

export const takeFile = () => arrived.shift();

async function takeIn(files, folders = []) {
  const read = [];
  let room = LIMIT;
  for (const [index, file] of [...files].entries()) {
    try {
      if (folders[index]) throw new Error("it is a folder; give the files that are in it");
      if (file.size > room) throw new Error(TOO_LARGE);
      room -= file.size;
      read.push({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
    } catch (error) {
      read.push({ name: file.name, problem: error.message });
    }
  }
  arrived.push(...read);
}

const picker = document.getElementById("picker");
export const chooseFiles = () => picker.click();

picker.addEventListener("change", async () => {
  await takeIn(picker.files);
  // Otherwise choosing the same file again would fire no change event.
  picker.value = "";
});

// Handle drops before gl.js, which garbles non-ASCII file names.
document.addEventListener("drop", (event) => {
  event.preventDefault();
  event.stopPropagation();
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  takeIn(event.dataTransfer.files, items.map((item) => item.webkitGetAsEntry()?.isDirectory));
});

export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function fetchReplay(address) {
  if (!/^https?:$/.test(address.protocol)) throw new Error("only http and https addresses are loaded");
  const stop = new AbortController();
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(new Error("its server does not answer")), PATIENCE);
  };
  wait();
  const response = await fetch(address, { signal: stop.signal }).catch(() => {
    throw stop.signal.reason ?? new Error("its server cannot be reached, or lets no other site read it (CORS)");
  });
  if (!response.ok) throw new Error(`its server answers with the error ${response.status}`);
  let size = 0;
  const transform = (part, next) => {
    wait();
    size += part.length;
    if (size > LIMIT) stop.abort(new Error(TOO_LARGE));
    next.enqueue(part);
  };
  const body = new Response(response.body.pipeThrough(new TransformStream({ transform })));
  return body.arrayBuffer().catch(() => {
    throw stop.signal.reason ?? new Error("the download broke off");
  });
}

// A tournament's viewer has a script beside it for each match, which sets `embedded.replay`.
async function readEmbedded(match) {
  if (!embedded.replay) {
    const missing = new Error("it is not beside this page; follow a link in the tournament's report");
    if (!/^\d+$/.test(match)) throw missing;
    await loadScript(`${match}.js`).catch(() => Promise.reject(missing));
  }
  return (await fetch(`data:;base64,${embedded.replay}`)).arrayBuffer();
}

async function loadLinked() {
  const query = new URLSearchParams(location.search);
  const link = query.get("replay")?.trim();
  if (!isEmbedded() && !link) return undefined;
  const name = isEmbedded() ? (embedded.name ?? `${query.get("match") ?? "match"}.bsr`) : link;
  try {
    const loading = isEmbedded() ? readEmbedded(query.get("match")) : fetchReplay(new URL(link, location.href));
    return { name, bytes: new Uint8Array(await loading) };
  } catch (error) {
    return { name, problem: error.message };
  }
}

export const isEmbedded = () => globalThis.embedded !== undefined;
const linked = await loadLinked();
export const linkedReplay = () => linked;
