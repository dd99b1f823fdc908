"""The commands `positions check` and `positions build`."""
