import sys

from railsim.vehicle_editor import main

sys.exit(main())
