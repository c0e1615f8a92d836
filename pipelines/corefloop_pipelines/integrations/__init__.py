"""One folder for each tool. No other part of the pipelines imports a tool."""
