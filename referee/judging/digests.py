"""The one way to make a digest. Stored rulings go by it, so it must never change."""

import hashlib
import json


def sha256_of(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
