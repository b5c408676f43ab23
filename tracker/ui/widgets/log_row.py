"""Draws one row of the log, either in brief or with all its details.

The stored row `Meg hits r1: 15+1 = 16 vs AC 11, 3 damage. r1 dies.` reads in brief as
`Meg hits r1 for 3. ✗ r1 dies.`, with `15+1 = 16 vs AC 11` dim after it. Sentences are
recognised by their stored words, so old saves and the players' filtered log are drawn
alike. A sentence that is not recognised is drawn as it stands.
"""

import re
from itertools import groupby

from tracker.core.text import Line, Span, joined, line, plain, plural
from tracker.core.turns import IS_UP
from tracker.ui.toolkit.layout import SPACE, fit, restyled, width_of, wrap, wrap_all

_MOST_POINTS_OFFERED = 5  # a dearer offer, such as 9 Luck for a miss, is a detail
_BLOWS = (" hits ", " misses ", " crits ")
_FALL = re.compile(r" (dies|is dying|is out|bleeds out)\b")
_TAKES = re.compile(r" (?:takes|is hit for) (.*damage.*)")
_DAMAGE = re.compile(r"(?:^|, |= |→)(\d+) damage")
_WOUNDED = re.compile(r" is wounded: ((\d+)→(\d+) of \d+)")
_SCALED = "Damage to "
_WORKING = re.compile(r"'s armor stops | fails to defend|Damage roll ")
_DIE = r"\w+ [^,]+ (typed|rolled)"
_DICE_CREDIT = re.compile(rf"\((by [^,]+|([^:]+: )?{_DIE}(, {_DIE})*)\)")
_INITIATIVE = re.compile(r": initiative (?:.* = )?(-?\d+)\.")
_INTERRUPT = re.compile(r": Interrupt .*, ((?:before|after) the foes)\.")


def _sentences(row: Line) -> list[Line]:
    """Cuts a row at the spaces with which `paragraphs` joined its sentences."""
    sentences: list[Line] = [()]
    for span in row:
        last = sentences[-1]
        if span == SPACE and last and last[-1].text.endswith((".", ")", "]", "!")):
            sentences.append(())
        elif span.text:
            sentences[-1] += (span,)
    return [sentence for sentence in sentences if sentence]


def _predicate(sentence: Line) -> str:
    """A sentence's words, without the combatant's name that opens it."""
    return plain(sentence[1:] if sentence[0].who else sentence)


def _is_turn(sentence: Line) -> bool:
    return bool(sentence[0].who) and _predicate(sentence) == IS_UP


def passes_turn(row: Line) -> bool:
    return any(map(_is_turn, _sentences(row)))


def _is_detail(sentence: Line) -> bool:
    """Whether a sentence is left to the details, as a turn or a hopeless offer is."""
    first = sentence[0]
    if first.style == "offer":
        points = first.text.partition(" ")[0]
        return points.isdecimal() and int(points) > _MOST_POINTS_OFFERED
    if first.style == "dim":
        return bool(_DICE_CREDIT.fullmatch(plain(sentence)))
    return _is_turn(sentence) or _predicate(sentence).startswith(" does not defend")


def _stressed(sentence: Line) -> Line:
    """Marks a fall with ✗ and broken armor with ▼."""
    if len(sentence) < 2 or not sentence[0].who:
        return sentence
    name, verb, *rest = sentence
    if verb.style == "bad" and _FALL.match(verb.text):
        return (*restyled((Span("✗\xa0", "bad"), name, verb), "strong"), *rest)
    if not verb.style and verb.text.startswith(" loses "):
        return (Span("▼\xa0", "warn"), name, Span(verb.text, "warn strong"), *rest)
    return sentence


# Blows


def _is_blow(sentence: Line) -> bool:
    named = len(sentence) > 2 and sentence[0].who and sentence[2].who
    return bool(named) and sentence[1].text in _BLOWS


def _blow(opening: Line, later: list[Line]) -> tuple[Line, str]:
    """A blow's result and what came of it, and then all its arithmetic."""
    target = opening[2].who
    working = [plain(opening[3:]).lstrip(":, ")]
    amounts = _DAMAGE.findall(working[0].rpartition(": ")[2])
    outcomes = []
    for sentence in later:
        words = _predicate(sentence)
        if sentence[0].who == target and (takes := _TAKES.match(words)):
            amounts += _DAMAGE.findall(takes[1])
            working.append(takes[1])
        elif sentence[0].who == target and (wounded := _WOUNDED.match(words)):
            amounts.append(plural(int(wounded[3]) - int(wounded[2]), "wound"))
            working.append(wounded[1])
        elif words.startswith(_SCALED) and amounts:
            amounts = []  # the damage so far is not what was taken
            outcomes.append(sentence)
        elif words.startswith(_SCALED) or _WORKING.match(words):
            working.append(plain(sentence))
        else:
            outcomes.append(sentence)
    result = opening[:3]
    working = [words.removesuffix(".") for words in working]
    if len(amounts) == 1:
        result += line(" for ", Span(amounts[0], "strong"))
        said = f"{amounts[0]} damage"
        repeated = re.compile(f", {said}$|^{said}($|: | after )")
        working = [repeated.sub("", words) for words in working]
    told = joined([line(*result, "."), *map(_stressed, outcomes)])
    return told, "; ".join(filter(None, working))


def _blow_rows(sentences: list[Line], width: int) -> list[Line]:
    """The arithmetic follows the result, on a row of its own if that costs no more."""
    at = next(at for at, sentence in enumerate(sentences) if _is_blow(sentence))
    result, words = _blow(sentences[at], sentences[at + 1 :])
    result = joined([*map(_stressed, sentences[:at]), result])
    if not words:
        return wrap(result, width, 2)
    working = line("  ", Span(words, "dim"))
    run_on = wrap((*result, *working), width, 2)
    apart = wrap_all([result, working], width, 2)
    return apart if len(apart) <= len(run_on) else run_on


# Initiative


def _place(sentence: Line) -> str:
    """The place that an initiative roll won: "15" or "after the foes". Else ""."""
    words = _predicate(sentence)
    found = _INITIATIVE.fullmatch(words) or _INTERRUPT.fullmatch(words)
    return found[1] if found and sentence[0].who else ""


def _initiative_table(rolls: list[Line], width: int) -> list[Line]:
    places = [(_place(roll), roll[0]) for roll in rolls]
    if not all(place[-1].isdecimal() for place, _ in places):
        places.sort(key=lambda pair: pair[0], reverse=True)
        rows = (
            line(
                Span(f"{place.capitalize():<16} ", "dim"),
                *joined(((name,) for _, name in run), ", "),
            )
            for place, run in groupby(places, lambda pair: pair[0])
        )
        return wrap_all(rows, width, 2)
    places.sort(key=lambda pair: -int(pair[0]))
    cells = [line(Span(f"{place:>2} ", "dim"), name) for place, name in places]
    title = line(Span("Initiative ", "dim"))
    each = max(map(width_of, cells)) + 2
    across = max(1, (width - width_of(title)) // each)
    table = []
    for start in range(0, len(cells), across):
        row = (span for cell in cells[start:][:across] for span in fit(cell, each))
        table.append((*fit(() if start else title, width_of(title)), *row))
    return table


# The whole row


def _round_rule(heading: Span, width: int) -> Line:
    name = heading.text.rstrip(".")
    rule = "─" * (width - len(name) - 5)
    return line(Span("── ", "border"), Span(name, "round"), Span(f" {rule}", "border"))


def in_brief(row: Line, width: int) -> list[Line]:
    """A row as the fight's screen shows it. A bare change of turn takes no rows."""
    sentences = [each for each in _sentences(row) if not _is_detail(each)]
    rows = []
    if sentences and sentences[0][0].style == "round":
        rows.append(_round_rule(sentences.pop(0)[0], width))
    rolls = list(filter(_place, sentences))
    if len(rolls) > 1:
        rows += _initiative_table(rolls, width)
        sentences = [each for each in sentences if not _place(each)]
    if any(map(_is_blow, sentences)):
        return rows + _blow_rows(sentences, width)
    if sentences:
        rows += wrap(joined(map(_stressed, sentences)), width, 2)
    return rows


def in_full(row: Line, width: int) -> list[Line]:
    """A row with every stored word, in the stored order."""
    if row and row[0].style == "round":
        row = (Span(f"── {row[0].text.rstrip('.')} ──", "round"), *row[1:])
    sentences = (
        restyled(each, "dim") if _is_turn(each) else _stressed(each)
        for each in _sentences(row)
    )
    return wrap(joined(sentences), width, 2)
