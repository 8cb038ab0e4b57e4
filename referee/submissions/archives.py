"""The archives inside a submission, which a course site has wrapped around a student's work."""

from referee.submissions.detect import IF_A_CLASS, files_of, names_of
from referee.submissions.languages import language_of
from referee.submissions.unpack import (
    BrokenSubmission,
    CannotJudge,
    TooLarge,
    Unpacker,
    is_archive,
    is_of_another_kind,
)


def open_inner_archives(unpacker: Unpacker, is_from_a_site: bool, has_a_command: bool) -> None:
    """Unpack each archive that a student uploaded, or the one in a folder with no program."""
    copy, files = unpacker.copy, files_of(unpacker.copy)
    archives = [path for path in files if is_archive(path)]
    has_a_program = any(map(language_of, files))
    if is_from_a_site:
        archives = [path for path in archives if path.parent == copy or not has_a_program]
    elif has_a_program or has_a_command:
        return
    names = names_of(archives, copy)
    if len(archives) > 1 and not is_from_a_site:
        raise CannotJudge(f"It holds several archives: {names}. Name the right one. {IF_A_CLASS}")
    for archive in archives:
        try:
            unpacker.unpack(archive, replacing=False)
        except CannotJudge:
            if not (has_a_program and is_of_another_kind(archive)):
                raise
        except BrokenSubmission as error:
            if isinstance(error, TooLarge) or not (has_a_program or archives[1:]):
                raise
            if not has_a_program:
                raise CannotJudge(f"It holds several archives: {names}. {error}") from None
        if not has_a_program:  # otherwise it may be data that the program reads
            archive.unlink()
    if rivals := [p for p in files_of(copy) if p in unpacker.clashes and language_of(p)]:
        raise CannotJudge(
            f"It holds several versions of {names_of(rivals, copy)}: see {names}."
            " Check the right one by itself."
        )
