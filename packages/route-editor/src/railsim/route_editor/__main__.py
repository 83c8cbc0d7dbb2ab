import sys

from railsim.route_editor import main

sys.exit(main())
