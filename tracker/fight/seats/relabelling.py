"""Between the GM's labels and the players', in all that a seat sends and is sent."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tracker.core.asks import Answer, Ask, Choose, Roll
from tracker.core.commands import Command, CommandSpec
from tracker.engine.offers import LENDER, is_loan


class Relabelling:
    """One direction, such as `{"m1": "m3"}`. A label that it lacks becomes nothing."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._labels = labels

    def label(self, label: str) -> str:
        return self._labels.get(label, "")

    def labels(self, labels: Iterable[str]) -> list[str]:
        return [self._labels[label] for label in labels if label in self._labels]

    def command(self, spec: CommandSpec, command: Command) -> Command:
        args = dict(command.args)
        for name in args.keys() & {param.name for param in spec.params if param.names}:
            named = args[name]
            is_many = isinstance(named, list)
            args[name] = self.labels(named) if is_many else self.label(named)
        return Command(command.verb, args)

    def answer(self, answer: Answer) -> Answer:
        """A loan's value is its lender's label."""
        value = answer.value
        if is_loan(answer):
            value = self._labels.get(value, value)
        return answer._replace(who=self.label(answer.who), value=value)

    def answers(self, answers: Iterable[Answer]) -> list[Answer]:
        return [self.answer(answer) for answer in answers]

    def ask(self, ask: Ask) -> Ask:
        ask = replace(ask, who=self.label(ask.who))
        if isinstance(ask, Roll):
            return replace(ask, shared_with=tuple(self.labels(ask.shared_with)))
        if isinstance(ask, Choose) and ask.key.endswith(LENDER):
            return replace(
                ask,
                options=self._keys(ask.options),
                barred=self._keys(ask.barred),
                default=self.label(ask.default),
                offers=tuple(self.labels(ask.offers)),
            )
        return ask

    def _keys(self, words: Mapping[str, str]) -> dict[str, str]:
        return {self._labels[x]: words[x] for x in words if x in self._labels}
