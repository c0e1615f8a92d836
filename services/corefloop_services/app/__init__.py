"""What surrounds the routes: the service's state, and the checks on every request."""
