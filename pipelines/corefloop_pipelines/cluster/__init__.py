"""Work that can be spread over several machines."""
