"""Runs StableHLO text on its real consumers, for the Java process that starts `worker`."""

import os

# Otherwise XLA's notices bury its errors. It reads this once, when jaxlib loads.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "1")
