"""The answer and the report of a study, made from its findings. The rows of its CSV files are only drawn."""
