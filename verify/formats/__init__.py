"""Read and write test data, for any problem: folders, zips and judges' problem packages."""
