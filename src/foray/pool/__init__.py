"""Playing many matches: in worker processes, on a Dask cluster, or in this process."""
