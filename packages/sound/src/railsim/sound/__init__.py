"""The sound of railsim: sound tables, synthesis and a compiled mixer."""

from railsim.content.sounds import SYNTHS
from railsim.sound.defaults import default_sounds
from railsim.sound.mixer import Mixer, compile_mixer, mixer_is_compiled
from railsim.sound.output import Output
from railsim.sound.soundscape import Listener, Soundscape
from railsim.sound.synthesis import RATE

__all__ = [
    "RATE",
    "SYNTHS",
    "Listener",
    "Mixer",
    "Output",
    "Soundscape",
    "compile_mixer",
    "default_sounds",
    "mixer_is_compiled",
]
