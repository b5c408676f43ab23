"""An answer as a save or a draft holds it: its fields, then its player if any."""

from typing import Annotated, Any

from pydantic import PlainSerializer, ValidatorFunctionWrapHandler, WrapValidator

from tracker.core.asks import Answer

_LENGTH_WITH_PLAYER = len(Answer._fields) + 1


def answer_row(answer: Answer) -> tuple[Any, ...]:
    return (*answer, answer.by) if answer.by else answer


def _read_row(row: Any, read_fields: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(row, Answer):
        return read_fields(row).given_by(row.by)
    if not isinstance(row, list | tuple) or len(row) != _LENGTH_WITH_PLAYER:
        return read_fields(row)
    *fields, player = row
    if not isinstance(player, str):
        raise ValueError("a player's name is text")
    return read_fields(fields).given_by(player)


# For a model's field, where a bare `Answer` would lose its player.
StoredAnswer = Annotated[Answer, WrapValidator(_read_row), PlainSerializer(answer_row)]
