"""Searches: puzzles, long chains and play."""
