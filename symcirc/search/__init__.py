"""Finding witnesses. Search may guess: a bug here can lose a proof, but not forge one."""
