"""Boards as text and as URLs, in plain values."""
