import json
import shutil
from pathlib import Path

from tracker.cli import reporting as posting
from tracker.cli.main import main

OLD_SAVE = Path(__file__).parent.parent / "formats" / "1-history.msgpack"


def post(capsys, path, *options):
    assert main(["post", str(path), *options]) == 0
    return capsys.readouterr().out


def test_only_mark_writes(new_fight, capsys):
    path = new_fight("add Meg hp=9 side=party").path
    before = path.read_bytes()
    text = post(capsys, path)
    assert json.loads(post(capsys, path, "--json")) == {
        "parts": [text.rstrip()],
        "questions": [],
    }
    assert path.read_bytes() == before
    assert post(capsys, path, "--mark") == text
    assert "joins" not in post(capsys, path)
    assert post(capsys, path, "--since", "0") == text


def test_an_unknown_entry_is_refused(new_fight, capsys):
    path = new_fight("add Meg hp=9 side=party").path
    assert main(["post", str(path), "--since", "7", "--mark"]) == 1
    assert "no entry 7" in capsys.readouterr().err
    assert "joins" in post(capsys, path)


def test_a_post_that_could_not_be_printed_is_not_marked(new_fight, monkeypatch):
    def fail(lines):
        raise OSError(28, "No space left on device")

    fight = new_fight("add Meg hp=9")
    monkeypatch.setattr(posting, "show", fail)
    assert main(["post", str(fight.path), "--mark"]) == 1
    fight.refresh()
    assert fight.posts_made == 0


def test_a_save_of_format_1_takes_a_mark(tmp_path, capsys):
    path = shutil.copy(OLD_SAVE, tmp_path)
    assert "joins" in post(capsys, path, "--mark")
    assert post(capsys, path).startswith("Order in round")
    assert main(["verify", path]) == 0
