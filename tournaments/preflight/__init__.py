"""What `arena check` does before a run is paid for."""
