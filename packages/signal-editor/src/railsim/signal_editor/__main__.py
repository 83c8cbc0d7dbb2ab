import sys

from railsim.signal_editor import main

sys.exit(main())
