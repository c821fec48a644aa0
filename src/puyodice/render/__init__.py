"""Text, SVG and HTML from plain values. Private."""
