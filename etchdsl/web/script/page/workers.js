// Hand slow work to play/worker.js.

import { byId } from "./dom.js";

/** @import { jobs } from "../play/worker.js" */

/** It does one job at a time. Of those that wait, only the latest is still wanted. */
export class Helper {
  /** @param {Pack} pack */
  constructor(pack) {
    this.worker = new Worker(
      URL.createObjectURL(new Blob([byId("worker").textContent ?? ""], { type: "text/javascript" })),
    );
    this.worker.postMessage(pack);
    this.busy = /** @type {Promise<unknown>} */ (Promise.resolve());
    this.tickets = 0;
  }

  /** Gives nothing for a job that a later one has displaced.
   * @template {keyof typeof jobs} Job @param {Job} job @param {Parameters<(typeof jobs)[Job]>} given
   * @returns {Promise<Awaited<ReturnType<(typeof jobs)[Job]>> | undefined>} */
  async do(job, ...given) {
    const ticket = ++this.tickets;
    await this.busy;
    if (ticket !== this.tickets) return undefined;
    const done = new Promise((resolve, reject) => {
      this.worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.result));
      this.worker.onerror = (event) => reject(new Error(event.message ?? "this browser does not let the bots think"));
      this.worker.postMessage({ job, given });
    });
    this.busy = done.catch(() => {});
    return done;
  }
}
