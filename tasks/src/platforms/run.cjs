// Loads a program for Node.js. With the arguments `replay trace`, it passes standard input on.
const { readSync } = require("node:fs");

let unread = Buffer.alloc(0);
const piece = Buffer.alloc(1 << 16);

// Returns undefined at the end of the input.
function nextLine() {
  while (!unread.includes("\n")) {
    const length = readSync(0, piece);
    if (length === 0) return undefined;
    unread = Buffer.concat([unread, piece.subarray(0, length)]);
  }
  const end = unread.indexOf("\n");
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
}

if (process.argv.slice(2).join(" ") === "replay trace") globalThis.nextTraceRequest = nextLine;
require("./app.js");
