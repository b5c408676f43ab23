"""How the log says whether a roll made it."""

from tracker.core.text import Span


def verdict(passed: bool, good: str, bad: str) -> Span:
    return Span(f" {good}", "good") if passed else Span(f" {bad}", "bad")
