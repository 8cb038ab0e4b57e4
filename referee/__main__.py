"""Where the `referee` command starts."""

import sys

from referee.stopping import let_signals_kill


def main() -> int:
    let_signals_kill()  # before the slow imports, so that an early Ctrl-C prints no traceback
    from referee.command import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
