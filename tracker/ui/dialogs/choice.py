"""A question that one key answers."""

from collections.abc import Callable, Mapping

from tracker.core.text import Line, Span, line
from tracker.ui.layer import Hints, Layer
from tracker.ui.layout import wrap
from tracker.ui.stack import LayerStack

Answers = Mapping[str, tuple[str, Callable[[], object]]]  # by key: a hint, and its act


class KeyChoice(Layer):
    """Enter is no answer, so that habit cannot give one."""

    def __init__(
        self, stack: LayerStack, question: str, detail: str, answers: Answers
    ) -> None:
        super().__init__(stack)
        self.words = line(Span(question, "warn strong"), f" {detail}")
        self.answers = answers

    def key(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif key.lower() in self.answers:
            _, act = self.answers[key.lower()]
            self.close()
            act()

    def footer(self, width: int) -> list[Line]:
        return wrap(self.words, width)

    def hints(self) -> Hints:
        answers = [(key, hint) for key, (hint, _) in self.answers.items()]
        return [*answers, ("escape", "cancel")]
