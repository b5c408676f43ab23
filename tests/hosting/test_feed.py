import json
import os
import stat
from contextlib import closing

import pytest

from tests.support.table import AMBUSH
from tests.support.terminal import unix_only
from tracker.core.errors import Refusal
from tracker.hosting.feed import FeedWriter, follow_feed, is_feed
from tracker.operating_system import WINDOWS
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.toolkit.stack import LayerStack


@pytest.fixture
def fight(new_fight):
    return new_fight(*AMBUSH, seed=987654321)


@pytest.fixture
def feed(tmp_path):
    folder = tmp_path.resolve() / "table"
    folder.mkdir()
    return folder / "feed"


@pytest.fixture
def writer(fight, feed):
    umask = os.umask(0o077)
    with closing(FeedWriter(fight.path, feed)) as writer:
        os.umask(umask)
        yield writer


def test_a_feed_is_public_and_holds_no_secret(fight, feed, writer):
    fight.do("note orc bribable")
    fight.do("attack meg orc hit=17 dmg=4")
    writer.update()
    assert is_feed(feed) and not is_feed(fight.path)
    assert WINDOWS or stat.S_IMODE(feed.stat().st_mode) == 0o644
    text = feed.read_text("utf-8").lower()
    assert "hits" in text
    assert [
        secret
        for secret in ("lurker", "bribable", "37", "33", "987654321")
        if secret in text
    ] == []


@unix_only
def test_a_feed_is_replaced_whole(fight, feed, writer):
    with feed.open() as reader:
        fight.do("next")
        writer.update()
        assert json.load(reader)["active"] == "meg"
    assert json.loads(feed.read_text("utf-8"))["active"] == "orc"
    assert list(feed.parent.iterdir()) == [feed]


def test_what_the_hidden_do_does_not_even_touch_the_feed(fight, feed, writer):
    before = feed.stat()
    fight.do("damage lurker 1")
    writer.update()
    assert (feed.stat().st_ino, feed.stat().st_mtime_ns) == (
        before.st_ino,
        before.st_mtime_ns,
    )


@unix_only
def test_a_link_in_place_of_the_feed_is_never_followed(fight, feed, writer, tmp_path):
    victim = tmp_path / "victim"
    victim.touch()
    feed.unlink()
    feed.symlink_to(victim)
    fight.do("next")
    for share in (writer.update, lambda: FeedWriter(fight.path, feed)):
        with pytest.raises(Refusal, match="symbolic link"):
            share()
    assert victim.read_bytes() == b""


@unix_only
def test_a_link_on_the_way_is_never_followed(fight, feed, writer, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    moved = feed.parent.rename(tmp_path / "moved")
    feed.parent.symlink_to(elsewhere)
    with pytest.raises(Refusal, match="goes through a symbolic link"):
        FeedWriter(fight.path, feed)
    fight.do("next")
    writer.update()
    assert list(elsewhere.iterdir()) == []
    assert json.loads((moved / "feed").read_text("utf-8"))["active"] == "orc"


@pytest.mark.parametrize(
    "make",
    [
        os.mkdir,
        pytest.param(lambda path: os.mkfifo(path), marks=unix_only),
        lambda path: path.write_text("notes"),
    ],
)
def test_only_a_feed_is_replaced_or_watched(fight, feed, make):
    make(feed)
    before = feed.stat()
    with pytest.raises(Refusal, match="is not a feed"):
        FeedWriter(fight.path, feed)
    with pytest.raises(Refusal, match="is not a feed"):
        follow_feed(feed)()
    assert os.path.samestat(feed.stat(), before)


def test_a_feed_that_cannot_be_written_keeps_its_last_view(
    fight, feed, writer, monkeypatch
):
    def full(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    fight.do("next")
    with pytest.raises(Refusal, match="No space left"):
        writer.update()
    assert list(feed.parent.iterdir()) == [feed]
    assert follow_feed(feed)().active == "meg"


@unix_only
def test_a_writer_lets_go_of_its_files(fight, feed):
    before = set(os.listdir("/dev/fd"))
    FeedWriter(fight.path, feed).run(ticks=())
    with pytest.raises(Refusal):
        FeedWriter(fight.path, feed.parent / "missing" / "feed")
    assert set(os.listdir("/dev/fd")) <= before


def test_a_watcher_outlasts_a_missing_or_broken_feed(feed, writer):
    poll = follow_feed(feed)
    data = feed.read_bytes()
    assert poll().active == "meg"
    assert poll() is None
    away = feed.rename(feed.with_name("away"))
    with pytest.raises(Refusal, match="cannot read the feed"):
        poll()
    away.rename(feed)
    assert poll().active == "meg"
    feed.write_bytes(data[:100])
    for _ in range(2):
        with pytest.raises(Refusal, match="is not a feed"):
            poll()
    feed.write_bytes(data)
    assert poll().active == "meg"


@pytest.mark.parametrize(
    "change", [{"format": 2}, {"columns": [["HP", 10**12]]}, {"columns": [["HP", -5]]}]
)
def test_a_strangers_feed_is_refused(feed, writer, change):
    feed.write_text(json.dumps(json.loads(feed.read_text("utf-8")) | change))
    with pytest.raises(Refusal, match="is not a feed"):
        follow_feed(feed)()


@pytest.mark.parametrize(
    "change",
    [
        {"active": "x", "up_next": "x"},
        {"rows": []},
        {"panels": {"x": ["", []]}},
        {"columns": [["", 0]]},
        {"log": [[]]},
    ],
)
def test_a_feed_whose_parts_disagree_is_drawn(feed, writer, saves, change):
    feed.write_text(json.dumps(json.loads(feed.read_text("utf-8")) | change))
    stack = LayerStack(saves)
    stack.push(WatchScreen(stack, follow_feed(feed)))
    stack.key("j")
    assert len(stack.frame(80, 24)) == 24
