"""What any program needs of the system: threads, child processes and whole files."""
