import sys

from railsim.app.game import main

sys.exit(main())
