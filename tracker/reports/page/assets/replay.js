// The steps of the fight, and how things stood after any of them.

const byId = (id) => document.getElementById(id);

// Makes an element. All text enters the page here, and is never parsed as HTML.
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

class Replay {
  constructor(json) {
    Object.assign(this, JSON.parse(json));
    this.last = this.steps.length - 1;
    // A step names only what it changed, so the rest is carried forward.
    let before = {};
    for (const step of this.steps) {
      for (const key of ["round", "active", "next", "strengths"]) {
        step[key] ??= before[key];
      }
      before = step;
    }
    this.opening = this.findOpening();
  }

  // The place where the replay opens: the end of the set-up, if anything follows it.
  findOpening() {
    const at = this.steps.findIndex((step) => step.round || step.marks);
    return at < this.last ? Math.max(0, at) : 0;
  }

  boardAt(place) {
    const board = { cards: [], order: [], acted: new Set() };
    for (const step of this.steps.slice(0, place + 1)) {
      for (const [who, changes] of Object.entries(step.cards ?? {})) {
        const sheet = board.cards[who]?.sheet ?? [];
        if (changes.sheet) sheet.splice(...changes.sheet);
        board.cards[who] = { ...board.cards[who], ...changes, sheet };
      }
      if (step.order) board.order.splice(...step.order);
      for (const who of step.acted ?? []) {
        if (!board.acted.delete(who)) board.acted.add(who);
      }
    }
    return board;
  }

  stopsAt(unit, at) {
    const step = this.steps[at];
    if (unit === "entry") return true;
    if (unit === "turn") return Boolean(step.turn);
    if (unit === "round") return step.round !== this.steps[at - 1]?.round;
    return (step.marks ?? []).some(([kind]) => kind === unit);
  }

  // Finds the nearest turn, round or mark in a direction. Returns null if there is
  // none.
  seek(unit, from, direction) {
    for (let at = from + direction; this.steps[at]; at += direction) {
      if (this.stopsAt(unit, at)) return at;
    }
    return null;
  }

  inkOf(sideNumber) {
    const side = this.sides[sideNumber];
    if (side.marker) return "accent";
    if (side.party) return "party";
    return side.name === "foes" ? "foes" : "others";
  }
}
