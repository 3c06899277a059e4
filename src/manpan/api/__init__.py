"""The functions behind the package's public names. This package is private, so import them from `manpan`.

The command line is built from these functions' signatures. To keep `--help` quick, each function imports the modules
that are slow to load only when it is called.
"""
