"""The flood fill: the back end for any rules, which shares no logic with the kernel."""
