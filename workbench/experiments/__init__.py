"""`run`: a file that asks for one command under many settings."""
