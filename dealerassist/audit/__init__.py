"""The format of the log, its Merkle tree, and the checks that anyone holding it can run."""
