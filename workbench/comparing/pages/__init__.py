"""The answers and the reports of a count and of a comparison."""
