"""All that differs between Linux, macOS and Windows. Failures are plain OSErrors."""

import sys

WINDOWS = sys.platform == "win32"
