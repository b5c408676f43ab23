// Finding an entry again after the log has changed.
//
// The players' page has no lasting entry numbers, since their gaps would tell of hidden
// entries. So an entry is known only by its words and by those of its neighbours.

// For each prefix of `texts`, counts how many of `others` it holds in the same order.
function sharedCounts(others, texts) {
  const counts = new Int32Array(texts.length + 1);
  for (const other of others) {
    let diagonal = 0;
    for (let at = 1; at <= texts.length; at++) {
      const above = counts[at];
      counts[at] = other === texts[at - 1] ? diagonal + 1 : Math.max(above, counts[at - 1]);
      diagonal = above;
    }
  }
  return counts;
}

// Where the entry at `place` in `older` is in `newer`. Both are lists of entries' words.
// An amended entry is found by its neighbours. One that is gone gives the one before it.
function samePlace(older, newer, place) {
  if (older.every((text, at) => at > place || text === newer[at])) return place;
  const numbers = new Map([...older, ...newer].map((text, number) => [text, number]));
  const [was, is] = [older, newer].map((texts) => texts.map((text) => numbers.get(text)));
  const before = sharedCounts(was.slice(0, place), is);
  const after = sharedCounts(was.slice(place + 1).reverse(), [...is].reverse()).reverse();
  let best = { at: 0, fit: -1 };
  const consider = (at, fit) => {
    const isNearer = Math.abs(at - place) < Math.abs(best.at - place);
    if (fit > best.fit || (fit === best.fit && isNearer)) best = { at, fit };
  };
  is.forEach((text, at) => {
    const likeness = text === was[place] ? 1.5 : 0.25;
    consider(at, before[at] + likeness + after[at + 1]);
    consider(at, before[at + 1] + after[at + 1]);
  });
  return best.at;
}

// A few letters that stand for an entry's words in a link.
function digestOf(text) {
  const mix = (sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) >>> 0;
  return [...text].reduce(mix, 0).toString(36);
}
