"""The rules that `srmgen check` applies."""
