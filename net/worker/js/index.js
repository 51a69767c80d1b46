// The Worker: it answers requests for pages, and hands each WebSocket to its Durable Object.
// The game's files are static assets, and never come here.

import { refusal } from "./connection.js";
import { rules } from "./rules.js";
import { PAGE } from "./site.js";

export { Directory } from "./directory.js";
export { Room } from "./room.js";

export default {
  async fetch(request, env) {
    if (!["GET", "HEAD"].includes(request.method)) return new Response(null, { status: 405 });
    const { origin, pathname, search } = new URL(request.url);
    const code = rules.roomCode(/^\/r\/([^/]*)\/socket$/.exec(pathname)?.[1] ?? "");
    if (code) return connect(env.ROOMS, code, request);
    if (pathname === "/rooms/socket") return connect(env.DIRECTORY, "all", request);
    const { status, headers, body } = JSON.parse(rules.page(PAGE, origin, pathname, search.slice(1) || undefined));
    return new Response(body || null, { status, headers });
  },
};

async function connect(objects, name, request) {
  if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
    return new Response("This address takes only WebSockets.", { status: 400 });
  }
  const about = new URLSearchParams({ name, address: request.headers.get("cf-connecting-ip") ?? "" });
  try {
    return await objects.getByName(name).fetch(`https://object/?${about}`, request);
  } catch (error) {
    // A page cannot read an error's status from a WebSocket, so the refusal goes through one.
    const [client, server] = Object.values(new WebSocketPair());
    const lastWord = refusal(error);
    server.accept();
    server.addEventListener("message", () => server.send(lastWord), { once: true });
    return new Response(null, { status: 101, webSocket: client });
  }
}
