// A WebSocket of a Durable Object. It stays open while the object hibernates, and so does its attachment.

import { rules } from "./rules.js";

const known = new WeakMap();

// Accepts the WebSocket that `request` asks for. Its query says who is calling.
export function accept(ctx, request) {
  const [client, server] = Object.values(new WebSocketPair());
  ctx.acceptWebSocket(server);
  server.serializeAttachment({ ...Object.fromEntries(new URL(request.url).searchParams), since: Date.now() });
  return new Response(null, { status: 101, webSocket: client });
}

// The notice for an error of the platform. Cloudflare's errors for a spent quota name the "free tier".
export function refusal(error) {
  if (/free tier/i.test(error.message)) {
    return rules.serverFull("its free quota for today is spent. It opens again at 00:00 UTC");
  }
  console.error(error);
  return rules.serverFull("it is busy, or is being updated");
}

// The refusal of a message that is too long. It must not reach the rules, whose memory never shrinks.
export const tooLong = (message) => rules.tooLong(message.length ?? message.byteLength);

export class Connection {
  static of(socket) {
    if (!known.has(socket)) known.set(socket, new Connection(socket));
    return known.get(socket);
  }

  constructor(socket) {
    this.socket = socket;
    // `name`, `address` and `since`; then `member` and `place` while it is in a room, or `hasEnded`.
    this.kept = socket.deserializeAttachment();
  }

  get place() {
    return this.kept.place;
  }

  store(member, place) {
    this.keep({ ...this.kept, member, place });
  }

  keep(kept) {
    this.kept = kept;
    ifOpen(() => this.socket.serializeAttachment(kept));
  }

  send(message) {
    ifOpen(() => this.socket.send(message));
  }

  end(lastWord) {
    this.keep({ hasEnded: true });
    if (lastWord) this.send(lastWord);
    ifOpen(() => this.socket.close(1000));
  }
}

// A closed socket throws, and its own event follows.
function ifOpen(act) {
  try {
    act();
  } catch {}
}
