"""Prints measures beside their targets, as rows of a Markdown table."""

HEADING = "| Measure | Result | Target | Met |\n|---|--:|--:|---|"
COMPARISON = "| Measure | This release | The other | Ratio |\n|---|--:|--:|--:|"


def _figure(value):
    if value >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def row(measure, value, unit, limit, *, at_least=False, aside=""):
    """With no `limit` it has no target."""
    result = f"{_figure(value)}{unit}{aside}"
    if limit is None:
        print(f"| {measure} | {result} | | |", flush=True)
        return
    met = value >= limit if at_least else value <= limit
    target = f"{'≥' if at_least else '≤'} {limit:,}{unit}"
    print(f"| {measure} | {result} | {target} | {'yes' if met else 'NO'} |", flush=True)


def comparison(measure, ours, theirs, unit):
    both = f"{_figure(ours)}{unit} | {_figure(theirs)}{unit}"
    print(f"| {measure} | {both} | {ours / theirs:.2f}× |", flush=True)


def time_row(measure, seconds, *, limit_ms):
    row(measure, seconds * 1e3, " ms", limit_ms)
