"""Lessons, worksheets, marking and the live playground."""
