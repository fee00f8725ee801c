"""One notebook to one result, and a batch of them on an Executor."""
