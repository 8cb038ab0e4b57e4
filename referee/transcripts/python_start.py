"""For `== seed` and `== date`. Python loads a copy of this as sitecustomize, before the program."""

import importlib
import os
import random
import select
import sys
import time

VARIABLE = "REFEREE_SEED"


def seed_for_good(seed: int) -> None:
    """Seed `random`, so that even a new or reseeded generator goes on with one sequence."""
    random.seed(seed)
    draw, draw_bits = random.random, random.getrandbits

    class Shared(random.Random):
        def random(self) -> float:
            return draw()

        def getrandbits(self, k: int) -> int:
            return draw_bits(k)

    vars(random).update(Random=Shared, seed=lambda *arguments, **options: None)


def sleep(seconds: float) -> None:
    """Stands in for time.sleep, which from Python 3.11 fails under libfaketime 0.9.10."""
    select.select([], [], [], seconds)


def load_hidden_sitecustomize() -> None:
    """Run the interpreter's own sitecustomize, if it has one, which this copy would hide."""
    sys.path.remove(os.path.dirname(__file__))
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ImportError:
        sys.modules[__name__] = ours


if __name__ == "sitecustomize":
    if VARIABLE in os.environ:
        seed_for_good(int(os.environ[VARIABLE]))
    if "FAKETIME_DONT_FAKE_MONOTONIC" in os.environ:
        vars(time).update(sleep=sleep)
    load_hidden_sitecustomize()
