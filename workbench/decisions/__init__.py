"""From evidence to what may be said. Games outrank nodes."""
