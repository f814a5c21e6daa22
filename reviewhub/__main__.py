import sys

from reviewhub.cli.main import main

sys.exit(main())
