"""For `== seed N`. A Python program loads a copy of this as sitecustomize, before its own code."""

import os
import random

VARIABLE = "REFEREE_SEED"


def seed_for_good(seed: int) -> None:
    """Every generator that the program makes, or seeds again, goes on with the one sequence."""
    random.seed(seed)
    draw, draw_bits = random.random, random.getrandbits

    class Shared(random.Random):
        def random(self) -> float:
            return draw()

        def getrandbits(self, k: int) -> int:
            return draw_bits(k)

    vars(random).update(Random=Shared, seed=lambda *arguments, **options: None)


if __name__ == "sitecustomize":
    seed_for_good(int(os.environ[VARIABLE]))
