"""Blocks of plain text, and their writers: terminal, HTML, Markdown and LaTeX."""
