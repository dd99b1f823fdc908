"""`explain`, `memory` and `influence`: a look inside one search."""
