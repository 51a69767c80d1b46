// The list of public rooms. Each room's last report is stored under its code.

import { DurableObject } from "cloudflare:workers";

import { accept, Connection, tooLong } from "./connection.js";
import { rules } from "./rules.js";

export class Directory extends DurableObject {
  constructor(ctx, env) {
    super(ctx, env);
    this.rules = new rules.Directory();
    for (const [code, report] of [...ctx.storage.kv.list()]) {
      if (!this.rules.update(report, Date.now())) ctx.storage.kv.delete(code);
    }
  }

  update(code, report) {
    if (this.rules.update(report, Date.now())) this.ctx.storage.kv.put(code, report);
    else this.ctx.storage.kv.delete(code);
  }

  fetch(request) {
    return accept(this.ctx, request);
  }

  webSocketMessage(socket, question) {
    const from = Connection.of(socket);
    if (from.kept.hasEnded) return;
    const text = typeof question === "string" ? question : "";
    from.end(tooLong(text) ?? this.rules.answer(text, from.kept.address, Date.now()));
  }

  webSocketClose(socket) {
    Connection.of(socket).end();
  }
}
