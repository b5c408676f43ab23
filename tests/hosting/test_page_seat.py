"""What a page's taps do, with no browser and no host."""

import pytest

from tests.support.random_play import SYSTEMS
from tracker.core.errors import Refusal
from tracker.fight import Answered, Fight, Session
from tracker.hosting.web.seat import PageSeat, Tap


class Thumb:
    def __init__(self, fight, player):
        self.page = PageSeat(Session(Fight(fight.path), player), player)

    @property
    def question(self):
        return self.page.frame().get("question")

    @property
    def main(self):
        return [action["words"] for action in self.page.frame()["actions"]["main"]]

    def tap_now(self, do, **more):
        """The tap that the page would send, as it looks now."""
        name = (self.question or {}).get("name", "")
        return Tap(do=do, ticket=self.page.frame()["ticket"], question=name, **more)

    def tap(self, do, **more):
        return self.page.take(self.tap_now(do, **more))

    def act(self, verb, /, **args):
        return self.tap("action", verb=verb, args=args).get("form")


@pytest.fixture
def thumb():
    thumbs = []
    yield lambda *where: thumbs.append(Thumb(*where)) or thumbs[-1]
    for each in thumbs:
        each.page.session.fight.close()


def values(field):
    return [option["value"] for option in field["options"]]


def last_entry(fight):
    return " ".join(fight.do("history 1").text)


def test_an_attack_is_an_action_a_target_and_faces(ambush, thumb):
    ann = thumb(ambush, "ann")
    assert ann.main == ["Attack", "End turn"] and thumb(ambush, "bob").main == []
    form = ann.act("attack")
    assert values(form["field"]) == ["orc", "meg", "zed"]
    assert "pipe" in values(form["extras"][0])
    assert ann.act("attack", **form["args"], targets=["orc"], mod="1") is None
    assert ann.question["dice"] == [20]
    ann.tap("answer", text="3")
    assert "3+2+1" in last_entry(ambush) and ann.main[-1] == "End turn"
    assert values(ann.act("burn")["field"])[:2] == ["1", "2"]


def test_a_tap_sent_twice_counts_once(ambush, thumb):
    ann = thumb(ambush, "ann")
    for tap, refusal in (
        (lambda: ann.tap_now("line", text="say once"), Refusal),
        (lambda: ann.tap_now("line", text="attack meg orc mod=20"), Refusal),
        (lambda: ann.tap_now("answer", text="4"), Answered),
    ):
        sent = tap()
        ann.page.take(sent)
        with pytest.raises(refusal):
            ann.page.take(sent)
    assert ann.question["words"] == "Meg rolls damage"
    assert " ".join(ambush.do("history").text).count("once") == 1


def test_a_tap_on_a_question_that_has_gone_is_not_taken_for_its_like(ambush, thumb):
    ann, gm = thumb(ambush, "ann"), Session(ambush)
    gm.begin("attack orc meg hit=19 dmg=5")
    late = ann.tap_now("answer", text="4")
    gm.answer("2")
    gm.begin("attack orc meg hit=19 dmg=5")
    with pytest.raises(Answered):
        ann.page.take(late)
    ann.tap("answer", text="1")
    assert ambush.refresh() and not ann.question


def test_a_tap_from_an_earlier_turn_ends_no_other(ambush, thumb):
    ambush.do("set orc player=ann")
    ann = thumb(ambush, "ann")
    late = ann.tap_now("action", verb="next")
    ambush.do("next")
    with pytest.raises(Refusal, match="moved on"):
        ann.page.take(late)


def test_going_back_and_cancelling(ambush, thumb):
    ann = thumb(ambush, "ann")
    ann.tap("line", text="attack meg orc")
    ann.tap("cancel")
    assert not ann.question and not ambush.waiting_for()
    ann.tap("line", text="attack meg orc mod=20")
    ann.tap("answer", text="7")
    ann.tap("back")
    ann.tap("answer", text="8")
    ann.tap("cancel")
    assert not ann.question and "I take back" in last_entry(ambush)


def test_no_faces_are_offered_where_the_program_rolls(ambush, thumb):
    ambush.do("rule dice=program")
    ann = thumb(ambush, "ann")
    ann.tap("line", text="attack meg orc")
    assert not ann.question["dice"] and not ann.question["typed"]


def test_a_menu_lists_its_moves(ambush, thumb):
    ambush.do("set meg caster=cleric")
    ann = thumb(ambush, "ann")
    assert "Cast" in ann.main
    lay = ann.act("cast")["moves"][0]
    assert ann.act(lay["verb"], **lay["args"])["field"]["name"] == "target"


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_command_of_a_seat_can_be_tapped_to_its_end(new_fight, thumb, system):
    health = "" if system == "five-by-five" else "hp=9"
    cast = (
        f"add Meg {health} side=party player=ann init=9",
        f"add Orc {health} init=1",
    )
    fight = new_fight(*cast, "start", system=system)
    ann = thumb(fight, "ann")
    given = []
    ann.page.session.begin = given.append
    offered = [action["verb"] for action in ann.page.frame()["actions"]["more"]]
    commands = ann.page.session.commands
    assert set(offered) == {verb for verb in commands if not commands[verb].menu}
    for verb in offered:
        args = {}
        while form := ann.act(verb, **args):
            field = form["field"] or {"name": "", "options": []}
            args = {**form["args"], field["name"]: (values(field) or ["1"])[0]}
        assert given.pop().split()[0] == verb


def test_gear_is_stowed_with_what_that_would_do(ambush, thumb):
    ambush.do("wear meg vest 2")
    ann = thumb(ambush, "ann")
    form = ann.act("stow")
    (vest,) = (x for x in form["field"]["options"] if x["value"] == "vest")
    assert "Armor" in vest["detail"]
    ann.act("stow", **form["args"], thing="vest")
    assert values(ann.act("don")["field"]) == ["vest"]


def test_questions_that_are_open_together_are_answered_in_any_order(ambush, thumb):
    ann, gm = thumb(ambush, "ann"), Session(ambush)
    for damage in (5, 7):
        gm.begin(f"attack orc meg hit=19 dmg={damage}")
        gm.pause()
    for_the_first = ann.tap_now("answer", text="2")
    ann.tap("other")
    with pytest.raises(Answered):
        ann.page.take(for_the_first)
    assert "7 damage" in ann.question["detail"]
    ann.tap("answer", text="3")
    assert "5 damage" in ann.question["detail"] and not ann.question["other"]
