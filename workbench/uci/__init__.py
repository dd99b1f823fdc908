"""The UCI protocol, both ways: a client for other engines, and our own server."""
