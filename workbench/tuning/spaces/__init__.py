"""What a study may change. A space turns a point, which is a value for each axis, into a side."""
