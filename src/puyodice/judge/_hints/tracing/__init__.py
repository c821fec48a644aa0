"""Watching a Python program run, to find the line where it goes wrong."""
