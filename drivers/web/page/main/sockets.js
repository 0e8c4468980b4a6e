// Keeps a page or a worker from writing through a socket.

/** A socket's messages pass no interceptor. As requests they do, and they still show that a tap did something. */
export function divertSockets() {
  const globals = /** @type {any} */ (globalThis);
  WebSocket.prototype.send = function () {
    fetch(this.url.replace(/^ws/, "http"), { method: "POST", mode: "no-cors" }).catch(() => {});
  };
  if (globals.RTCDataChannel) globals.RTCDataChannel.prototype.send = () => {};
  delete globals.WebSocketStream;
  delete globals.WebTransport;
}
