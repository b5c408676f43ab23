"""`make docs`."""

import os
import tempfile
from pathlib import Path

from scripts.examples import rebuild_all
from scripts.pages import PAGES
from scripts.picture import picture

DOCS = Path(__file__).parent.parent / "docs"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("DATA", "CONFIG", "STATE"):
            os.environ[f"XDG_{kind}_HOME"] = folder
        os.environ.pop("NO_COLOR", None)
        rebuild_all()
        (DOCS / "screen.svg").write_text(picture(Path(folder)), encoding="utf-8")
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
