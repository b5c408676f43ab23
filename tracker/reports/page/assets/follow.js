// Keeps a shared page up to date by reading its own file again and again.

const LOOK_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 15000;
// Firefox does not report that a frame's file is missing, so a timeout stands in.
const DISK_PATIENCE_MILLISECONDS = 4000;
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

// Calls `changed` with each new version, and `reached` with whether it could be read.
async function follow(changed, reached) {
  const read = location.protocol === "file:" ? readFromDisk : readFromServer;
  let known = "";
  let isNew = true;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MILLISECONDS));
    if (document.hidden) continue;
    const text = await read(isNew).catch(() => "");
    // A page that is still being uploaded has no closing tag yet.
    const isWhole = /<\/html>\s*$/.test(text.slice(-20)) && text.includes("data-shared");
    isNew = text !== known;
    if (isWhole && isNew) {
      known = text;
      changed(new DOMParser().parseFromString(text, "text/html"));
    }
    reached(isWhole);
  }
}
