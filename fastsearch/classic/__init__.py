"""Three classic word-search programs, each with its own rules, as thin layers over the Solver."""
