"""From evidence to one decision. Games outrank the audit, and the audit outranks nodes."""
