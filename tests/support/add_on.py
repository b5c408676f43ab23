"""Installs a game as another package would, for programs that a test starts."""

import tomllib

from tests.test_manual import blocks


def install_game(folder, source, monkeypatch):
    """Names it as the manual does, and gives the path of its module."""
    metadata = folder / "snowballs-1.dist-info"
    metadata.mkdir(parents=True)
    about = "Metadata-Version: 2.1\nName: snowballs\nVersion: 1\n"
    (metadata / "METADATA").write_text(about, encoding="utf-8")
    project = tomllib.loads(blocks("another-game.md", "toml")[0])["project"]
    ((group, points),) = project["entry-points"].items()
    rows = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (metadata / "entry_points.txt").write_text("\n".join(rows), encoding="utf-8")
    module = folder / "snowballs.py"
    module.write_text(source, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return module
