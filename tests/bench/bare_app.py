"""The yardstick for start-up: the least that a Textual program can be."""

from textual.app import App
from textual.widgets import Static


class Bare(App):
    def compose(self):
        yield Static("Initiative")


if __name__ == "__main__":
    Bare().run()
