"""The public calls, which join the parts, and the results they return."""
