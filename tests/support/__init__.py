"""What the tests share. The benchmarks borrow from it; no test imports a benchmark."""
