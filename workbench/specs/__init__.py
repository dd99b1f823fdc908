"""Spec: what was asked of a command. Flags, keywords, keys of files, help and reference all follow from it."""
