// Draws the initiative list, the sheets and the heading.

const MOST_SHEETS = 8;
// Matches gauges and bullets, which are hidden from screen readers.
const ONLY_SHAPES = /^[\s\u00bb\u2500-\u25ff\u2717]*[\u00bb\u2500-\u25ff\u2717]\s*$/;

function spansOf(replay, line) {
  return replay.lines[line].map(([text, classes]) => {
    const span = element("span", classes, text);
    if (ONLY_SHAPES.test(text)) span.setAttribute("aria-hidden", "true");
    return span;
  });
}

const unseen = (words) => element("span", "unseen", words);

function gauge(replay, card) {
  const [left, full] = card.health;
  const ink = replay.lines[card.headline][0][1];
  const filled = element("span", ink);
  filled.style.width = `${(100 * Math.max(0, left)) / Math.max(1, left, full)}%`;
  return element("span", "gauge", filled);
}

function detailsOf(replay, card) {
  const details = element("span", "details");
  const side = replay.sides[card.side];
  if (replay.inkOf(card.side) === "others") details.append(side.name);
  card.cells.forEach((cell, column) => {
    if (!replay.lines[cell].some(([text]) => text.trim())) return;
    const title = `${replay.columns[column]} `;
    details.append(element("span", "", title, ...spansOf(replay, cell)), " ");
  });
  const tags = spansOf(replay, card.tags);
  if (card.health && card.status !== "ok") {
    tags.unshift(element("span", "bad", card.status));
  }
  for (const tag of tags) {
    tag.classList.add("tag");
    details.append(tag, " ");
  }
  return details;
}

function rosterRow(replay, card, { active, acted, changed, chosen }) {
  const side = replay.sides[card.side];
  const row = element(
    card.sheet.length ? "button" : "div",
    `row ${replay.inkOf(card.side)}`,
    element("span", "initiative", card.initiative ?? ""),
    element("bdi", "name", card.name),
    unseen(`, ${side.name}${acted ? ", has acted" : ""}, `),
    element("span", "headline", ...spansOf(replay, card.headline)),
    detailsOf(replay, card),
    card.health ? gauge(replay, card) : "",
  );
  row.classList.toggle("acted", acted);
  row.classList.toggle("changed", changed);
  row.classList.toggle("down", card.status !== "ok");
  if (active) row.setAttribute("aria-current", "true");
  if (card.sheet.length) row.setAttribute("aria-pressed", chosen);
  return row;
}

function drawRoster(replay, step, board, before, chosen) {
  const roster = byId("roster");
  const focused = document.activeElement.dataset.who;
  const rows = board.order.map((who) => {
    const card = board.cards[who];
    const row = rosterRow(replay, card, {
      active: who === step.active,
      acted: board.acted.has(who),
      changed: card.headline !== (before.cards[who] ?? card).headline,
      chosen: who === chosen,
    });
    row.dataset.who = who;
    return row;
  });
  roster.replaceChildren(...rows.map((row) => element("li", "", row)));
  rows.find((row) => row.dataset.who === focused)?.focus({ preventScroll: true });
}

// Scrolls only `scroller`. The built-in scrollIntoView would move the page too.
function bringIntoView(item, scroller) {
  const inner = item.getBoundingClientRect();
  const outer = scroller.getBoundingClientRect();
  const margin = Math.max(0, Math.min(outer.height / 4, outer.height - inner.height));
  if (inner.top < outer.top || inner.bottom > outer.bottom - margin) {
    scroller.scrollTop += inner.bottom - outer.bottom + margin;
  }
}

function followTheTurn() {
  const roster = byId("roster");
  const inPlay = roster.querySelector(".changed") ?? roster.querySelector("[aria-current]");
  if (inPlay) bringIntoView(inPlay, roster);
}

function sheetOf(replay, card, was) {
  const rows = card.sheet.map((line) => {
    const changed = !was.sheet.includes(line);
    return element("p", changed ? "changed" : "", ...spansOf(replay, line));
  });
  return element(
    "div",
    "pane sheet",
    element(
      "h3",
      replay.inkOf(card.side),
      element("bdi", "", card.name),
      " ",
      element("span", "headline", ...spansOf(replay, card.headline)),
    ),
    card.health ? gauge(replay, card) : "",
    ...rows,
  );
}

// Sheets come in this order: the one that the reader chose, those that the entry
// changed, those that it names, and then the party's.
function drawSheets(replay, step, board, before, chosen) {
  const party = board.order.filter((who) => replay.sides[board.cards[who].side].party);
  const named = step.turn ? [] : (step.named ?? []);
  const changed = named.filter((who) => step.cards?.[who]);
  const wanted = new Set([chosen, ...changed, ...named, step.active, ...party]);
  const sheets = [...wanted]
    .filter((who) => board.order.includes(who) && board.cards[who].sheet.length)
    .slice(0, MOST_SHEETS)
    .map((who) => {
      const card = board.cards[who];
      return sheetOf(replay, card, before.cards[who] ?? card);
    });
  byId("sheets").replaceChildren(...sheets);
}

const roundWords = (step) => (step.round ? `Round ${step.round}` : "Before the fight");

function drawTurn(replay, step, board) {
  const nameOf = (who) => {
    const card = board.cards[who];
    return element("bdi", replay.inkOf(card.side), card.name);
  };
  const parts = [element("strong", "", roundWords(step))];
  if (step.active >= 0) {
    parts.push(" ", element("span", "", nameOf(step.active), " is up"));
  }
  if (step.next >= 0 && step.next !== step.active) {
    parts.push(" ", element("span", "dim next", "then ", nameOf(step.next)));
  }
  byId("turn").replaceChildren(...parts);
}

function drawBoard(replay, place, chosen) {
  const step = replay.steps[place];
  const board = replay.boardAt(place);
  const before = replay.boardAt(place - 1);
  drawTurn(replay, step, board);
  drawRoster(replay, step, board, before, chosen);
  drawSheets(replay, step, board, before, chosen);
}
