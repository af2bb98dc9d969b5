"""Infrastructure that is independent of the problem model: locks, transactions and worker processes."""
