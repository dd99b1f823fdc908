"""Other people's engines: the UCI client, their builds, and the numbers in their source."""
