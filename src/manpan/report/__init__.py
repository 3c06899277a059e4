"""Private. Reports as documents and pictures, and the files that they are written to."""
