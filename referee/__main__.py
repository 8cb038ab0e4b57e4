"""Where the `referee` command starts."""

import signal
import sys


def main() -> int:
    if not hasattr(signal, "SIGHUP"):  # nor has Windows the terminals that the referee plays on
        print("referee: this needs Linux; on Windows, run it in WSL", file=sys.stderr)
        return 2
    from referee.terminal.stopping import let_signals_kill

    let_signals_kill()  # before the slow imports, so that an early Ctrl-C prints no traceback
    from referee.command.check import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
