// A shared page reads its own file again and again.

const LOOK_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 15000;
// Firefox never says that a frame's file is missing, so only the wait can tell.
const DISK_PATIENCE_MILLISECONDS = 4000;
const PROBE = "?probe";

// A server's dates are in whole seconds, so just after a change "not modified" may be
// wrong. At other times it spares a phone the download.
async function readFromServer(hasJustChanged) {
  const cache = hasJustChanged ? "reload" : "no-cache";
  const signal = AbortSignal.timeout?.(PATIENCE_MILLISECONDS);
  const response = await fetch(location.href, { cache, signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

// A file may not fetch itself. It may open itself in a frame, which sends its text.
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
    // One that is still being uploaded lacks its end.
    const isWhole = /<\/html>\s*$/.test(text.slice(-20)) && text.includes("data-shared");
    isNew = text !== known;
    if (isWhole && isNew) {
      known = text;
      changed(new DOMParser().parseFromString(text, "text/html"));
    }
    reached(isWhole);
  }
}
