"""The teacher's rulings on cases: how they are asked for, stored and applied.

store.py says which ruling holds for a case. review.py, appeals.py and last_screen.py ask for them.
"""
