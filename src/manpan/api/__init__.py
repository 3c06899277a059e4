"""Private. The functions behind the package's public names. Import them from `manpan`.

The command line is built from their signatures, so each imports what is slow to load only when it is called.
"""
