"""Made-up classes, for the demo and the benchmark."""
