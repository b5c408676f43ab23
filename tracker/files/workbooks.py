"""Turns each visible sheet of an xlsx, xls or ods workbook into CSV text.

The work is done in a process of its own, because a small workbook can describe billions
of cells, and the library that reads it ends the whole process when memory runs out.
"""

import csv
import io
import json
import subprocess
import sys

from tracker.core.errors import Refusal
from tracker.core.limits import MAX_BESTIARY_BYTES
from tracker.operating_system.processes import limit_memory

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_SECONDS = 30
_MOST_MEMORY = 768 * 1024 * 1024
_MOST_CELLS = 3_000_000
_DAMAGED = 3  # the process's exit status


def is_workbook(name: str, data: bytes) -> bool:
    return data.startswith(_SIGNATURES) or name.lower().endswith((".xlsx", ".ods"))


def sheets_of(data: bytes) -> dict[str, str]:
    """Returns each sheet's CSV, by the sheet's name."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=data,
            capture_output=True,
            timeout=_MOST_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        if getattr(error, "returncode", None) == _DAMAGED:
            cause = "is damaged or has a password: save it again as xlsx, ods or CSV"
        else:
            cause = f"unpacks past the limit of {_MOST_CELLS:,} cells or 20 MB of text"
        raise Refusal(f"this workbook {cause}") from None
    sheets: dict[str, str] = json.loads(done.stdout)
    return sheets


def _cell(value: object) -> object:
    """A workbook stores 15 as 15.0. A date stays one, for the record to refuse."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _convert() -> None:
    import python_calamine as calamine

    limit_memory(_MOST_MEMORY)
    sheets = {}
    cells = characters = 0
    try:
        book = calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
        for about in book.sheets_metadata:
            is_grid = about.typ == calamine.SheetTypeEnum.WorkSheet
            if not is_grid or about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            text = io.StringIO()
            writer = csv.writer(text, dialect="unix", quoting=csv.QUOTE_MINIMAL)
            if cells > _MOST_CELLS:
                sys.exit(1)
            for row in sheet.to_python(skip_empty_area=False):
                characters += writer.writerow(map(_cell, row))
                if characters > MAX_BESTIARY_BYTES:
                    sys.exit(1)
            sheets[about.name] = text.getvalue()
    except calamine.CalamineError as error:
        sys.exit(1 if "limit exceeded" in str(error) else _DAMAGED)
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    _convert()
