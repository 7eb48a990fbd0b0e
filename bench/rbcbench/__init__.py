"""The benchmarks and the differential harness of rbc."""
