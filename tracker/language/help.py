"""What `help` says of one command."""

from tracker.core.commands import CommandSpec


def help_text(spec: CommandSpec) -> list[str]:
    rows = [f"{spec.help}.", spec.usage]
    rows += [f"  {param.name}: {param.help}" for param in spec.params]
    if spec.answers:
        keys = ", ".join(f"{key}= {what}" for key, what in spec.answers.items())
        rows.append(f"Answers: {keys}.")
    if spec.example:
        rows.append(f"For example: {spec.example}")
    return rows
