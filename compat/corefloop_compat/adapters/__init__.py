"""Released functions and classes that have no twin today, written with what took their place."""
