// The pages' WebSockets (RFC 6455), which only ever send. A stream over HTTP
// would use up one of the browser's six connections for each open page.

import { createHash, randomUUID } from "node:crypto";
import { refuseSocket } from "./dsh/routes.js";

/** @import { IncomingMessage } from "node:http" */
/** @import { Duplex } from "node:stream" */

const HANDSHAKE_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const TICKET_MS = 30_000;
// A page this far behind is dropped; it reloads what it shows when it reconnects.
const BACKLOG_BYTES = 4 << 20;

export class PushSockets {
  /** @type {Set<Duplex>} */
  #sockets = new Set();
  /** @type {Set<string>} */
  #tickets = new Set();
  /** @type {Map<string, unknown>} by topic */
  #states = new Map([["running", false]]);

  /** Tickets are given out to callers that dsh admits, and each opens one socket. */
  issueTicket() {
    const ticket = randomUUID();
    this.#tickets.add(ticket);
    setTimeout(() => this.#tickets.delete(ticket), TICKET_MS).unref();
    return ticket;
  }

  /** @type {(request: IncomingMessage, socket: Duplex) => void} */
  upgrade = (request, socket) => {
    const key = request.headers["sec-websocket-key"];
    const ticket = new URL(request.url ?? "", "http://host").searchParams.get("ticket") ?? "";
    if (!this.#tickets.delete(ticket) || !key) return refuseSocket(socket);
    const accept = createHash("sha1").update(`${key}${HANDSHAKE_GUID}`).digest("base64");
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    for (const [topic, data] of this.#states) socket.write(textFrame({ topic, data }));
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket));
    // The only frame that a page sends is the one that closes.
    for (const event of ["data", "end"]) socket.on(event, () => socket.destroy());
  };

  /**
   * Sends a notice that pages which connect later get too.
   * @param {string} topic
   * @param {unknown} data
   */
  setState(topic, data) {
    this.#states.set(topic, data);
    this.broadcast({ topic, data });
  }

  /** @param {unknown} notice */
  broadcast(notice) {
    const frame = textFrame(notice);
    for (const socket of this.#sockets) {
      if (socket.writableLength > BACKLOG_BYTES) socket.destroy();
      else socket.write(frame);
    }
  }

  closeAll() {
    for (const socket of this.#sockets) socket.destroy();
  }
}

/** @param {unknown} value */
function textFrame(value) {
  const payload = Buffer.from(JSON.stringify(value));
  const { length } = payload;
  if (length < 126) return Buffer.concat([Buffer.of(0x81, length), payload]);
  if (length < 65536) return Buffer.concat([Buffer.of(0x81, 126, length >> 8, length & 0xff), payload]);
  const head = Buffer.of(0x81, 127, 0, 0, 0, 0, 0, 0, 0, 0);
  head.writeUInt32BE(length, 6);
  return Buffer.concat([head, payload]);
}
