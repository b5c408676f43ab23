"""Installed outside the checkout, the demo runs.

The dependencies are borrowed, so no package index is needed.
"""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.terminal import Terminal

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    return subprocess.run(
        [*map(str, command)], check=True, capture_output=True, text=True, **options
    ).stdout


needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=needs_git)])
def test_the_installed_demo_runs(tmp_path, origin):
    source, home = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "dist"),
    )
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
        (package,) = (source / "dist").glob("*.whl")
    else:
        for arguments in (
            ["init"],
            ["add", "."],
            [
                "-c",
                "user.name=test",
                "-c",
                "user.email=t@example.org",
                "commit",
                "-m",
                ".",
            ],
        ):
            run("git", *arguments, cwd=source)
        package = f"git+{source.as_uri()}"
    venv.create(home)
    python = home / "bin" / "python"
    site = run(
        python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"
    ).strip()
    Path(site, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        package,
    )
    shutil.rmtree(source)

    assert (
        str(home)
        in run(home / "bin" / "tracker", "paths", cwd=tmp_path).splitlines()[-1]
    )
    tracker = home / "bin" / "tracker"
    example = ROOT / "saves" / "overpass-ambush.msgpack"
    page = run(tracker, "export", example, "--format", "html", cwd=tmp_path)
    assert "class Replay" in page
    with Terminal([home / "bin" / "tracker", "demo"], cwd=tmp_path) as terminal:
        terminal.wait_for("Toll King")
        terminal.send("+mutant\r")
        terminal.wait_for("joins the foes")
        terminal.send("q")
        assert terminal.finish() == 0
