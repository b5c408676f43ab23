// The log, which is in the page already, and the reader's place in it.

// Unlike scrollIntoView, it leaves the page itself where it is.
function bringIntoView(item, scroller) {
  const inner = item.getBoundingClientRect();
  const outer = scroller.getBoundingClientRect();
  const margin = Math.max(0, Math.min(outer.height / 4, outer.height - inner.height));
  if (inner.top < outer.top || inner.bottom > outer.bottom - margin) {
    scroller.scrollTop += inner.bottom - outer.bottom + margin;
  }
}

class Log {
  constructor() {
    this.lists = [...byId("log").querySelectorAll("ol")];
    this.entries = [...byId("log").querySelectorAll("li")];
    this.shown = [];
  }

  placeOf(id) {
    return this.entries.findIndex((entry) => entry.id === id);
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
    bringIntoView(entry, byId("scroller"));
  }

  // The rows of an entry, to be shown large and read out.
  rowsOf(place) {
    return [...this.entries[place].children].map((row) => {
      const classes = row.matches("h3") ? "unseen" : "";
      return element("p", classes, ...row.cloneNode(true).childNodes);
    });
  }
}
