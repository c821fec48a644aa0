"""The compiled core for dice."""
