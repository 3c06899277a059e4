"""The command line, which parses the arguments, calls the API and prints the result. This package is private."""
