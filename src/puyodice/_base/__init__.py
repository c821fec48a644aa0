"""What knows nothing of puzzles: errors, arrays, threads, files, text and seeds."""
