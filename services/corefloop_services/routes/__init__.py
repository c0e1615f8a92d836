"""The HTTP routes. They translate, and leave the work to the pipelines and the library."""
