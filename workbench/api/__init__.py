"""The public calls, a file a command. Each checks its arguments and joins the parts."""
