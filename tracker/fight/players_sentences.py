"""How a sentence of the GM's log is worded for the players."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from tracker.core.state import PARTY, Combatant
from tracker.core.text import OWN_TERM, Line, Sentence, Span, say

_JOINS = re.compile(r" joins? the .*\.")


def public_spans(spans: Line) -> Line:
    public = [span for span in spans if not span.gm]
    own_terms = [span.text for span in spans if span.style == OWN_TERM]
    if own_terms and public:
        last = public.pop()
        ending = f"{last.text.removesuffix('.')} after {', '.join(own_terms)}."
        public.append(last._replace(text=ending))
    return tuple(public)


def relabelled(span: Span, called: dict[str, str]) -> Span:
    """A copy is named by its label, so its text changes too."""
    if not span.who:
        return span
    label = called[span.who]
    return span._replace(who=label, text=label if span.text == span.who else span.text)


def tells_of_arrivals(sentence: Sentence) -> bool:
    return bool(sentence.spans and _JOINS.fullmatch(sentence.spans[-1].text))


def arrivals(added: Iterable[Combatant]) -> Iterator[Sentence]:
    """The GM's sentences name each side, and break off wherever someone is hidden."""

    def likeness(who: Combatant) -> tuple[str, str | None]:
        joined = "order" if who.marker else PARTY if who.side == PARTY else "fight"
        return joined, who.copy_of

    for (joined, kind), run in groupby(added, likeness):
        names = [Span(who.short_name, who.ink, who.label) for who in run]
        verb = "join" if names[1:] else "joins"
        yield say(
            *[span for name in names for span in (Span(", "), name)][1:],
            f" ({kind})" if kind else "",
            f" {verb} the {joined}.",
            joins=True,
        )
