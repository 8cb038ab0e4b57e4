"""The teacher's rulings on cases: how they are asked for, stored and applied."""
