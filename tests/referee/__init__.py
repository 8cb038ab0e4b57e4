"""Checks anyone's Shut the Box or RWX against the given rules. It never imports our games."""
