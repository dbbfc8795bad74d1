import { parentPort, workerData } from "node:worker_threads";
import { createRequestHandler } from "../request-handler.js";

const handleRequest = createRequestHandler(await import(`../implementations/${workerData}.js`));
parentPort.on("message", async (request) => parentPort.postMessage(await handleRequest(request)));
