"""Private. The folders that manpan writes: their manifests, receipts, Parquet tables and summaries."""
