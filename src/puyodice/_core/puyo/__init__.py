"""The compiled core for Puyo Puyo."""
