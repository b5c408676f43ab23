// Scrolls the log, which is already in the page, and finds entries in it.

class Log {
  constructor() {
    this.lists = [...byId("log").querySelectorAll("ol")];
    this.entries = [...byId("log").querySelectorAll("li")];
    this.texts = this.entries.map((entry) => entry.textContent);
    // Ids are removed, or a link to an entry would scroll the page past the board.
    this.ids = this.entries.map((entry) => entry.id);
    for (const entry of this.entries) entry.removeAttribute("id");
    this.shown = [];
  }

  // The link to an entry. If the entry may move, the link ends in a digest of its
  // words, as in "e13-1x9k2f".
  fragmentOf(place, mayMove) {
    const id = this.ids[place];
    return mayMove ? `${id}-${digestOf(this.texts[place])}` : id;
  }

  // Finds the entry that a link means: the nearest whose words match the digest, if
  // any.
  placeOf(fragment) {
    const [id, digest] = fragment.split("-");
    const numbered = this.ids.indexOf(id);
    if (!digest) return numbered;
    const distance = (at) => Math.abs(at + 1 - Number(id.slice(1)));
    const alike = [...this.texts.keys()].filter((at) => digestOf(this.texts[at]) === digest);
    return alike.sort((one, other) => distance(one) - distance(other))[0] ?? numbered;
  }

  // How far below the top of the log's pane an entry is drawn.
  depthOf(place) {
    const top = (node) => node.getBoundingClientRect().top;
    return top(this.entries[place]) - top(byId("scroller"));
  }

  // The entry to hold still as the log changes: the reader's, or else the first in sight.
  anchor(place) {
    const isInSight = (at) =>
      this.shown.includes(this.entries[at].parentNode) &&
      this.depthOf(at) >= 0 &&
      this.depthOf(at) < byId("scroller").clientHeight;
    const at = [place, ...this.entries.keys()].find(isInSight) ?? place;
    return { at, depth: this.depthOf(at) };
  }

  // The entry just outside those that are shown.
  beyond(direction) {
    if (direction < 0) return this.shown[0].start - 2;
    const list = this.shown.at(-1);
    return list.start - 1 + list.children.length;
  }

  point(place) {
    const entry = this.entries[place];
    const at = this.lists.indexOf(entry.parentNode);
    this.shown = this.lists.slice(Math.max(0, at - 1), at + 2);
    for (const list of this.lists) {
      list.classList.toggle("near", this.shown.includes(list));
      list.classList.toggle("later", list.start > place + 1);
    }
    byId("earlier").hidden = this.beyond(-1) < 0;
    byId("later").hidden = this.beyond(1) >= this.entries.length;
    this.current?.removeAttribute("aria-current");
    this.current = entry;
    entry.setAttribute("aria-current", "step");
  }

  // The rows of an entry, to be shown large and read out.
  rowsOf(place) {
    return [...this.entries[place].children].map((row) => {
      const classes = row.matches("h3") ? "unseen" : "";
      return element("p", classes, ...row.cloneNode(true).childNodes);
    });
  }
}
