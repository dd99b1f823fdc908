"""From evidence to one decision. Games outrank nodes."""
