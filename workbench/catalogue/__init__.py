"""The commands `orderers` and `searches`, which list what there is to choose from."""
