// One room. It has no timer, and the runtime answers its members' pings, so it hibernates between
// messages. It then loses its memory, and comes back from its storage and its sockets' attachments.

import { DurableObject } from "cloudflare:workers";

import { accept, Connection, refusal, tooLong } from "./connection.js";
import { IceServers } from "./ice.js";
import { rules } from "./rules.js";
import { VERSION } from "./site.js";

// Times are in milliseconds.
const SWEEP_GAP = 60_000;
const HELLO_TIME = 10_000;
// How often the pings are read. Every member of a full room may ask for a witness each second.
const PING_READING_GAP = 100;

const encoder = new TextEncoder();

export class Room extends DurableObject {
  constructor(ctx, env) {
    super(ctx, env);
    ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair('"ping"', '"pong"'));
    this.stored = ctx.storage.kv.get("room");
    this.ice = new IceServers(env, ctx.storage.kv);
    this.pingsReadAt = 0;
    this.reporting = Promise.resolve();
  }

  // The room's rules. A room that is not stored takes its code from a connection.
  room(from) {
    if (this.rules) return this.rules;
    this.code = this.stored?.code ?? from.kept.name;
    this.rules = new rules.Room(this.code);
    const members = this.connections().filter((it) => it.kept.place);
    if (this.stored) this.rules.restore(this.stored.state, members, Date.now());
    return this.rules;
  }

  connections() {
    return this.ctx.getWebSockets().map(Connection.of);
  }

  async fetch(request) {
    if (this.failure?.until > Date.now()) throw this.failure.error;
    // An alarm that has failed too often is not set again by itself.
    if (!(await this.ctx.storage.getAlarm())) await this.ctx.storage.setAlarm(Date.now() + SWEEP_GAP);
    await this.renewIceServers();
    return accept(this.ctx, request);
  }

  async webSocketMessage(socket, message) {
    const from = Connection.of(socket);
    const { member, address, hasEnded } = from.kept;
    if (hasEnded) return;
    if (tooLong(message)) return this.end(from, tooLong(message));
    const [room, isBinary] = [this.room(from), typeof message !== "string"];
    if (isBinary && member !== undefined) {
      room.hear(member, from, true, new Uint8Array(message), Date.now());
      if (!from.kept.hasEnded) return;
    } else {
      this.readPings(from);
      if (member === undefined) room.enter(from, isBinary ? "" : message, VERSION, address, this.ice.urls(), Date.now());
      else room.hear(member, from, false, encoder.encode(message), Date.now());
    }
    await this.settle();
  }

  webSocketClose(socket) {
    return this.end(Connection.of(socket));
  }

  async end(from, lastWord) {
    const { member } = from.kept;
    if (member === undefined) return from.end(lastWord);
    this.readPings(from);
    this.room(from).leave(member, from, Date.now());
    from.end(lastWord);
    await this.settle();
  }

  webSocketError(socket) {
    return this.webSocketClose(socket);
  }

  async alarm() {
    for (const it of this.connections()) {
      if (!it.kept.place && it.kept.since + HELLO_TIME < Date.now()) it.end();
    }
    if (!this.stored) return;
    this.readPings();
    this.room().sweep(Date.now());
    await this.ctx.storage.setAlarm(Date.now() + SWEEP_GAP);
    await this.settle();
    if (this.stored) await this.renewIceServers();
  }

  readPings(from) {
    const isDue = Date.now() >= this.pingsReadAt + PING_READING_GAP;
    if (isDue) this.pingsReadAt = Date.now();
    for (const it of new Set([...(isDue ? this.connections() : []), from])) {
      const at = it?.kept.place && this.ctx.getWebSocketAutoResponseTimestamp(it.socket);
      if (at) this.room(from).notePing(it.kept.member, at.getTime());
    }
  }

  async renewIceServers() {
    if (!(await this.ice.renew()) || !this.stored) return;
    this.ice.store();
    this.room().replaceIceServers(this.ice.urls());
  }

  // Stores what has changed, and tells the directory.
  async settle() {
    const [state, report] = [this.rules.state(Date.now()), this.rules.takeReport(Date.now())];
    try {
      await this.store(state);
    } catch (error) {
      // The room could not come back from hibernation.
      const lastWord = refusal(error);
      this.connections().forEach((it) => it.end(lastWord));
      this.rules = undefined;
      this.failure = { error, until: Date.now() + SWEEP_GAP };
    }
    if (!report) return;
    // Reports keep their order. If one fails, the next sweep repeats it, or the listing expires.
    const send = () => this.env.DIRECTORY.getByName("all").update(this.code, report);
    await (this.reporting = this.reporting.then(send).catch(console.error));
  }

  async store(state) {
    if (state === this.stored?.state) return;
    const { storage } = this.ctx;
    if (!state) {
      this.stored = undefined;
      return storage.deleteAll();
    }
    storage.kv.put("room", { code: this.code, state });
    const isNew = !this.stored;
    if (isNew) this.ice.store();
    this.stored = { code: this.code, state };
    // Deleting the storage deletes the alarm too.
    if (isNew && !(await storage.getAlarm())) await storage.setAlarm(Date.now() + SWEEP_GAP);
  }
}
