"""Private. The folders that we write: manifests, receipts and Parquet."""
