"""An orderer as working code, translated from its terms' own source."""
