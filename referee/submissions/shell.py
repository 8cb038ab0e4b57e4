"""The user's own lines of shell, --cmd and --build, as commands."""

from collections.abc import Sequence


def in_shell(line: str) -> list[str]:
    return ["/bin/sh", "-c", line]


def line_of(argv: Sequence[str]) -> str:
    """The line that a command gives to the shell, or "" if it is no such command."""
    return argv[2] if argv[2:] and list(argv[:3]) == in_shell(argv[2]) else ""


def with_arguments(argv: Sequence[str], arguments: Sequence[str]) -> list[str]:
    if arguments and (line := line_of(argv)):
        return [*in_shell(f'{line} "$@"'), "sh", *arguments]
    return [*argv, *arguments]
