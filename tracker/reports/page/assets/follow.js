// Keeps a shared page up to date by reading its own file again and again.

const LOOK_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 15000;
// Firefox does not report that a frame's file is missing, so a timeout stands in.
const DISK_PATIENCE_MILLISECONDS = 4000;
// The writer renews the page every minute. One that is killed cannot say so.
const SILENCE_MILLISECONDS = 180000;
const PROBE = "?probe";

// Asking whether the page was modified spares a phone the download. A server's dates
// are in whole seconds, so the answer is not trusted just after a change.
async function readFromServer(hasJustChanged) {
  const cache = hasJustChanged ? "reload" : "no-cache";
  const signal = AbortSignal.timeout?.(PATIENCE_MILLISECONDS);
  const response = await fetch(location.href, { cache, signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

// A page on disk may not fetch itself, so it opens itself in a frame, which posts its
// text back.
function readFromDisk() {
  const frame = element("iframe");
  frame.hidden = true;
  frame.src = PROBE;
  return new Promise((resolve, reject) => {
    window.onmessage = (message) => {
      if (message.source === frame.contentWindow) resolve(message.data);
    };
    frame.onload = () => setTimeout(reject, LOOK_MILLISECONDS);
    setTimeout(reject, DISK_PATIENCE_MILLISECONDS);
    document.body.append(frame);
  }).finally(() => frame.remove());
}

function isProbe() {
  return location.protocol === "file:" && location.search === PROBE && parent !== window;
}

function answerProbe() {
  parent.postMessage(document.documentElement.outerHTML, "*");
}

// When the page was written, by the writer's clock. NaN once sharing has stopped.
function timeOf(page) {
  return page.getElementById("news").dataset.written * 1000;
}

// Calls `changed` with each new version, and `reached` with whether the page could be
// read and whether its writer has fallen silent.
async function follow(changed, reached) {
  const read = location.protocol === "file:" ? readFromDisk : readFromServer;
  let known = "";
  let isNew = true;
  let written = timeOf(document);
  // Later versions are timed by this device's clock, which may not match the writer's.
  let heard = Math.min(written, Date.now());
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MILLISECONDS));
    if (document.hidden) continue;
    const text = await read(isNew).catch(() => "");
    // A page that is still being uploaded has no closing tag yet.
    const isWhole = /<\/html>\s*$/.test(text.slice(-20)) && text.includes("data-shared");
    isNew = text !== known;
    if (isWhole && isNew) {
      known = text;
      const fresh = new DOMParser().parseFromString(text, "text/html");
      if (timeOf(fresh) !== written) heard = Date.now();
      written = timeOf(fresh);
      changed(fresh);
    }
    reached(isWhole, written > 0 && Date.now() - heard > SILENCE_MILLISECONDS);
  }
}
