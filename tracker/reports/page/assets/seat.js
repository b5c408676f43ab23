// A seat: draws each frame that the host sends, and sends the player's taps.

// New buttons wait this long, so that a tap meant for the old ones lands on nothing.
const DISABLED_MS = 400;
const LATEST_ROWS = 2;

let line = null;
let frame = {};
let opened = null; // the last reply, if it has a form to fill in or rows to read
let chosen = null; // the combatant whose sheet the player asked for
let logged = [];
let drawnPrompt = "";
let drawnTurn = "";
let calledFor = "";
let isInTouch = false;
let isSending = false;
let farewell = ""; // the host's last notice, which may say why the line then fell
let enabling = 0;
let audio = null;

function tell(words) {
  if (byId("status").textContent !== words) byId("status").textContent = words;
}

function tap(message) {
  if (isSending || !isInTouch) return;
  isSending = true;
  byId("problem").textContent = "";
  line.send({ ...message, ticket: frame.ticket });
}

function closeReply() {
  opened = null;
  byId("problem").textContent = "";
  drawPrompt();
}

// The prompt

function idleWords() {
  if (frame.waiting) return `Waiting for ${frame.waiting}`;
  return frame.up ? `Your turn: ${frame.up}` : "Not your turn";
}

// What the prompt shows. It is drawn again only when its `name` changes, so that
// nothing half typed is lost when the fight moves on.
function currentPrompt() {
  const { question, actions } = frame;
  if (opened?.form) {
    const { form } = opened;
    const nodes = () => formNodes(form, tap, closeReply);
    return { name: form, words: form.words, detail: form.field?.words, nodes };
  }
  if (opened?.rows) {
    const close = group("ways", "Other ways on", [button({ words: "Close" }, closeReply)]);
    const nodes = () => [element("div", "read", ...opened.rows.map(rowOf)), close];
    return { name: opened.rows, words: "You asked", nodes };
  }
  if (question) {
    const nodes = () => questionNodes(question, actions, tap);
    return { ...question, name: [question.name, question.other], nodes };
  }
  const main = () => group("options", "Actions", actionButtons(actions.main, tap));
  return { name: actions, words: idleWords(), nodes: () => [main(), moreNodes(actions, tap)] };
}

function disableBriefly(buttons) {
  for (const each of buttons) each.disabled = true;
  clearTimeout(enabling);
  enabling = setTimeout(() => buttons.forEach((each) => (each.disabled = false)), DISABLED_MS);
}

function drawPrompt() {
  const pane = byId("prompt");
  pane.hidden = !frame.actions;
  if (pane.hidden) return;
  const prompt = currentPrompt();
  const said = prompt.said ?? (opened ? [] : frame.log.slice(-LATEST_ROWS));
  byId("latest").replaceChildren(...said.map(rowOf));
  byId("asking").replaceChildren(prompt.words, " ", element("small", "", prompt.detail ?? ""));
  pane.classList.toggle("calling", Boolean(frame.question || frame.up));
  const name = JSON.stringify(prompt.name);
  if (name === drawnPrompt) return;
  drawnPrompt = name;
  const hadFocus = pane.contains(document.activeElement);
  byId("choices").replaceChildren(...prompt.nodes());
  disableBriefly([...pane.querySelectorAll("button")]);
  if (hadFocus || frame.question) byId("asking").focus({ preventScroll: true });
  pane.scrollTop = 0;
}

// Calls the player by the tab's title, a screen reader's alert, a buzz and a beep.
function call(round) {
  const words = frame.question ? "Your roll!" : frame.up ? "Your turn!" : "";
  document.title = [words, frame.title ?? "tracker"].join(" ").trim();
  const reason = frame.question?.name ?? (frame.up ? `${frame.title} ${round} ${frame.up}` : "");
  const isNew = reason !== calledFor;
  calledFor = reason;
  if (!isNew) return;
  byId("call").textContent = words && `${words} ${frame.question?.words ?? frame.up}`;
  // Browsers allow no sound before the first tap. Nobody needs calling to their own tap.
  if (!words || isSending || !audio) return;
  navigator.vibrate?.(200);
  const beep = new OscillatorNode(audio, { frequency: 660 });
  beep.connect(new GainNode(audio, { gain: 0.1 })).connect(audio.destination);
  beep.start();
  beep.stop(audio.currentTime + 0.15);
}

// The fight

// Adds only the new rows, so that a screen reader reads only those.
function drawLog() {
  const log = byId("scroller");
  const rows = frame.log.map((runs) => JSON.stringify(runs));
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  while (logged.some((row, at) => row !== rows[at])) {
    logged.shift();
    log.firstChild.remove();
  }
  log.append(...frame.log.slice(logged.length).map(rowOf));
  logged = rows;
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}

function draw() {
  const who = frame.player ?? "watching";
  const waiting = !frame.player && frame.waiting && `waiting for ${frame.waiting}`;
  const about = [frame.game, who, waiting, frame.away && "the GM is away"];
  byId("title").textContent = frame.title ?? "tracker";
  byId("about").textContent = about.filter(Boolean).join(" \u00b7 ");
  byId("table").hidden = !frame.board;
  tell(frame.board ? "" : "You are seated. The fight appears here when the GM shows one.");
  if (!frame.board) return;
  const replay = new Replay(JSON.stringify(frame.board));
  const [step] = replay.steps;
  const board = replay.boardAt(0);
  drawTurn(replay, step, board);
  drawRoster(replay, step, board, board, chosen);
  drawSheets(replay, step, board, board, chosen);
  const turn = `${step.round} ${step.active}`;
  if (turn !== drawnTurn) followTheTurn();
  drawnTurn = turn;
  drawLog();
  drawPrompt();
  call(step.round);
}

// The host

function setInTouch(isIt) {
  isInTouch = isIt;
  byId("prompt").inert = !isIt;
}

function hear({ frame: latest, reply, notice, ended }) {
  if (ended) {
    frame = {};
    byId("table").remove();
    byId("about").textContent = byId("call").textContent = "";
    document.title = byId("title").textContent = "tracker";
    return tell(ended);
  }
  if (reply?.refused) byId("problem").textContent = reply.refused;
  else if (reply) {
    opened = reply.form || reply.rows ? reply : null;
    drawnPrompt = "";
  }
  if (notice) byId("problem").textContent = farewell = notice;
  if (latest) {
    const isNews = (part) => part(latest) !== part(frame);
    // A question comes before anything else, and another fight has other combatants.
    if (isNews((x) => x.title) || (latest.question && isNews((x) => x.question?.name))) {
      opened = null;
    }
    if (isNews((x) => x.title)) chosen = null;
    if (byId("problem").textContent === farewell && !isInTouch) byId("problem").textContent = "";
    else if (!reply && isNews((x) => x.up)) byId("problem").textContent = "";
    farewell = "";
    frame = latest;
    setInTouch(true);
  }
  if (latest || reply) draw();
  if (reply) isSending = false;
}

function lost() {
  if (isSending) byId("problem").textContent = "Your last tap may not have arrived: see the log.";
  isSending = false;
  setInTouch(false);
  tell(`Out of touch with the GM's computer. Trying again\u2026 ${farewell}`);
}

byId("roster").onclick = (event) => {
  const row = event.target.closest("button");
  if (!row) return;
  chosen = Number(row.dataset.who);
  if (isInTouch) draw();
  byId("sheets").scrollLeft = 0;
  byId("sheets").scrollIntoView({ block: "nearest" });
};
addEventListener("click", () => (audio ??= new AudioContext()).resume());
addEventListener("hashchange", () => location.reload());

const secret = takeSecret();
tell(secret ? "Taking your seat\u2026" : "To take a seat, scan the QR code on the GM's screen.");
if (secret) line = new Line(secret, hear, lost);
