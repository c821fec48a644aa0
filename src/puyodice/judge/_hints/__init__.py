"""What can truly be said of a failure. Each module makes one kind of observation."""
