"""`python -m bestpath` is the `bestpath` command."""

import sys

from _bestpath_command import main

sys.exit(main())
