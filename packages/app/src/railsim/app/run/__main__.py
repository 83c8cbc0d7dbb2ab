import sys

from railsim.app.run import main

sys.exit(main())
