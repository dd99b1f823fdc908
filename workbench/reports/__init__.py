"""What a report is made of: a `Page` of blocks, its figures, and its writers for text, HTML, Markdown and LaTeX."""
