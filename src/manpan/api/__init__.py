"""Private. The functions behind the package's public names. Import them from `manpan`."""
