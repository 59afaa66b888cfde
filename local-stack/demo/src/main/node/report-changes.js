// Loaded into Azurite, which emits no events. Reports each change that Azure would announce as a
// line of JSON on the loopback port CHANGES_PORT. Every client and every batch request passes
// through these methods of the metadata store, so nothing has to be listed.
"use strict";

const net = require("node:net");
const path = require("node:path");

const azurite = path.dirname(process.argv[1]);
const store = require(path.join(azurite, "blob/persistence/LokiBlobMetadataStore")).default.prototype;
const socket = net.connect({ host: "127.0.0.1", port: process.env.CHANGES_PORT, noDelay: true });
socket.on("error", (error) => console.error(`Changes are no longer reported: ${error.message}`));

const written = (blob) => ({ container: blob.containerName, path: blob.name });
const copied = (source, target) => ({ container: target.container, path: target.blob });
const deleted = (account, container, path) => ({ container, path });

function report(method, api, locate) {
  const original = store[method];
  store[method] = async function (context, ...args) {
    const result = await original.call(this, context, ...args);
    const change = locate(...args);
    const blob = await this.getBlob(context, "devstoreaccount1", change.container, change.path);
    const { contentLength = 0, etag = "" } = blob?.properties ?? {};
    socket.write(JSON.stringify({ api, ...change, contentLength, etag }) + "\n");
    return result;
  };
}

report("createBlob", "PutBlob", written);
report("commitBlockList", "PutBlockList", written);
report("startCopyFromURL", "CopyBlob", copied);
report("copyFromURL", "CopyBlob", copied);
report("deleteBlob", "DeleteBlob", deleted);
