// Keeps the reader's place in the replay, and handles the keys and controls.

const KEYS = {
  ArrowLeft: "entry-back",
  ArrowRight: "entry-on",
  h: "entry-back",
  l: "entry-on",
  N: "turn-back",
  n: "turn-on",
  R: "round-back",
  r: "round-on",
  D: "fall-back",
  d: "fall-on",
  C: "critical-back",
  c: "critical-on",
  X: "broken-back",
  x: "broken-on",
  Home: "first",
  End: "last",
  " ": "play",
  "+": "faster",
  "-": "slower",
  "?": "help",
};
const DIRECTIONS = { on: 1, back: -1 };
const isShared = "shared" in document.documentElement.dataset;

let replay;
let log;
let place = 0;
let follows = false; // whether a shared page moves on with the fight
let chosen = -1; // whose sheet the reader has asked for
let timer = null; // set while the replay plays
let addressTimer;
let news = byId("news").textContent;

function load() {
  replay = new Replay(byId("data").textContent);
  log = new Log();
  document.documentElement.classList.toggle("empty", replay.last < 0);
  if (replay.last < 0) return;
  drawTimeline(replay);
  for (const kind of Object.keys(MARK_CLASSES)) {
    const button = document.querySelector(`[data-do="${kind}-on"]`);
    button.hidden = replay.seek(kind, -1, 1) === null;
  }
}

// Updates a live region only if its words differ, or they would be read out again.
function announce(region, ...parts) {
  if (element("div", "", ...parts).textContent === region.textContent) return;
  region.replaceChildren(...parts);
}

// Draws a moment, and scrolls nothing.
function draw(wanted) {
  place = Math.max(0, Math.min(wanted, replay.last));
  drawBoard(replay, place, chosen);
  drawPlace(replay, place);
  log.point(place);
  const marks = (replay.steps[place].marks ?? []).map(([kind, words]) =>
    element("span", "mark", element("i", MARK_CLASSES[kind]), words, " "),
  );
  announce(byId("said"), ...log.rowsOf(place));
  announce(byId("marked"), ...marks);
  byId("last").classList.toggle("behind", isShared && !follows);
}

function show(wanted) {
  if (replay.last < 0) return;
  draw(wanted);
  followTheTurn();
  bringIntoView(log.current, byId("scroller"));
  // A group's attack may be too long for its pane, and its latest blow comes last.
  byId("said").scrollTop = byId("said").scrollHeight;
}

function addressOf(fragment) {
  const address = new URL(location.href);
  address.hash = fragment;
  return address.href;
}

const linkHere = () => addressOf(log.fragmentOf(place, isShared));

// The place is kept in the address, so that it survives a reload.
function writeAddress() {
  clearTimeout(addressTimer);
  const isNowhere = follows || replay.last < 0;
  history.replaceState(null, "", isNowhere ? addressOf("") : linkHere());
}

// Goes to a place. Leaving the latest entry stops following, until Latest is pressed.
function go(wanted) {
  follows &&= wanted >= replay.last;
  show(wanted);
  clearTimeout(addressTimer);
  // Browsers refuse an address that changes many times a second.
  addressTimer = setTimeout(writeAddress, 150);
}

function setPlaying(playing) {
  const speed = Number(byId("speed").value);
  clearInterval(timer);
  timer = playing ? setInterval(playOn, 1000 / speed) : null;
  byId("play").classList.toggle("playing", playing);
  byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  // A screen reader cannot keep up with more than one entry a second.
  for (const id of ["said", "marked"]) {
    byId(id).setAttribute("aria-live", playing && speed > 1 ? "off" : "polite");
  }
}

function playOn() {
  go(place + 1);
  if (place >= replay.last) setPlaying(false);
}

function jump(wanted) {
  setPlaying(false);
  go(wanted);
}

function changeSpeed(steps) {
  const speed = byId("speed");
  const wanted = speed.selectedIndex + steps;
  if (speed.options[wanted]) speed.selectedIndex = wanted;
  setPlaying(timer !== null);
}

// Jumps to the next turn, round or mark. Turns and rounds stop at the end of the fight,
// and marks wrap round to the first.
function stride(unit, direction) {
  const found = replay.seek(unit, place, direction);
  const end = direction > 0 ? replay.last : 0;
  if (!(unit in MARK_CLASSES)) return jump(found ?? end);
  const otherEnd = replay.last - end - direction;
  jump(found ?? replay.seek(unit, otherEnd, direction) ?? place);
}

const ACTIONS = {
  first: () => jump(0),
  last() {
    follows = isShared;
    jump(replay.last);
  },
  earlier: () => jump(log.beyond(-1)),
  later: () => jump(log.beyond(1)),
  faster: () => changeSpeed(1),
  slower: () => changeSpeed(-1),
  help: () => byId("keys").showModal(),
  play() {
    if (timer === null && place === replay.last) go(replay.opening);
    setPlaying(timer === null);
  },
};

function act(name) {
  if (replay.last < 0) return;
  const [unit, direction] = name.split("-");
  if (direction) stride(unit, DIRECTIONS[direction]);
  else ACTIONS[name]();
}

const isRecapInView = () => byId("recap").getBoundingClientRect().top < innerHeight / 2;

// The address keeps the reader's place, and the browser's Back returns to the replay.
function toRecap(event) {
  event.preventDefault();
  writeAddress();
  history.pushState(null, "", location.href);
  // After scrollIntoView, Firefox was seen to undo the scroll back to the top.
  scrollBy(0, byId("recap").getBoundingClientRect().top);
  byId("recap").focus({ preventScroll: true });
}

function toReplay(event) {
  event.preventDefault();
  scrollTo(0, 0);
  byId("to-recap").focus();
}

function onKey(event) {
  const action = KEYS[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("dialog")) return;
  // Menus and the recap have their own use for the arrows, Home, End and the space bar.
  const isTaken = event.target.closest(isRecapInView() ? "select, #recap" : "select");
  if (isTaken && !/^\S$/.test(event.key)) return;
  if (event.key === " " && event.target.closest("button")) return;
  event.preventDefault();
  act(action);
}

function onClick({ target }) {
  const { do: action, places, who } = target.closest("button")?.dataset ?? {};
  const entry = target.closest("#log li");
  if (action) act(action);
  if (places) visitNext(places.split(" ").map(Number));
  if (who) choose(Number(who));
  if (entry && getSelection().isCollapsed) jump(log.entries.indexOf(entry));
}

// A mark on the timeline may stand for several moments, and goes to each in turn.
function visitNext(places) {
  jump(places[(places.indexOf(place) + 1) % places.length]);
}

function choose(who) {
  chosen = who === chosen ? -1 : who;
  draw(place);
  if (chosen < 0) return;
  byId("sheets").scrollTo(0, 0);
  byId("sheets").scrollIntoView({ block: "nearest" });
}

async function copyLink() {
  const button = byId("link");
  const address = linkHere();
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    // There is no clipboard for a page that is served without HTTPS.
    return prompt("The link to this moment", address);
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy link"), 2000);
}

function goToAddress(otherwise) {
  const linked = log.placeOf(location.hash.slice(1));
  if (linked < 0) return show(otherwise);
  follows = false;
  scrollTo(0, 0);
  show(linked);
}

// Runs `replace`, which brings in a newer log, and leaves the reader on the same entry.
function holdStill(replace) {
  const older = log.texts;
  const anchor = log.anchor(place);
  const chosenName = replay.boardAt(replay.last).cards[chosen]?.name;
  replace();
  if (replay.last < 0) return;
  const { cards } = replay.boardAt(replay.last);
  chosen = cards.findIndex((card) => card?.name === chosenName);
  draw(samePlace(older, log.texts, place));
  const depth = log.depthOf(samePlace(older, log.texts, anchor.at));
  byId("scroller").scrollTop += depth - anchor.depth;
  writeAddress();
}

function takeIn(fresh) {
  const partOf = (id) => fresh.getElementById(id);
  const differs = (id) => partOf(id).innerHTML !== byId(id).innerHTML;
  if (differs("script")) return location.reload();
  news = partOf("news").textContent;
  const isAnotherFight = fresh.title !== document.title;
  const edition = fresh.documentElement.dataset.shared;
  if (edition === document.documentElement.dataset.shared) return;
  document.documentElement.dataset.shared = edition;
  const replace = () => {
    document.title = fresh.title;
    for (const id of ["title", "game", "log", "story", "data"]) {
      byId(id).replaceChildren(...partOf(id).childNodes);
    }
    load();
  };
  if (isAnotherFight) chosen = -1;
  follows ||= isAnotherFight || replay.last < 0;
  if (!follows) return holdStill(replace);
  replace();
  go(replay.last);
}

function start() {
  load();
  follows = isShared;
  goToAddress(isShared ? replay.last : replay.opening);
  byId("to-recap").addEventListener("click", toRecap);
  byId("to-replay").addEventListener("click", toReplay);
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
  window.addEventListener("hashchange", () => goToAddress(place));
  window.addEventListener("resize", () => drawMarks(replay));
  byId("place").addEventListener("input", (event) => jump(event.target.valueAsNumber));
  byId("speed").addEventListener("change", () => changeSpeed(0));
  byId("link").addEventListener("click", copyLink);
  byId("help").addEventListener("click", ACTIONS.help);
  byId("close-keys").addEventListener("click", () => byId("keys").close());
  if (!isShared) return;
  byId("last").textContent = "Latest";
  follow(takeIn, (reached, isSilent) => {
    const status = isSilent ? "Sharing seems to have stopped" : news;
    announce(byId("news"), reached ? status : "Out of reach: trying again");
  });
}

if (isProbe()) answerProbe();
else start();
