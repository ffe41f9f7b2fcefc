"""Draws a report from the summary that `memgrove report` has computed."""
