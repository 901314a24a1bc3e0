"""Outfall: all computation, storage and workflows behind the pages and the command line."""

import os

# Arrow's own allocator keeps what NumPy could have used, and costs a large plant's server some 100 MB.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
