"""Finds cars and trees in aerial imagery, and decides what to put in their places.

Positions are metres east and north on a flat map of the caller's choice.
"""

from railsim.vision.boxes import Detections
from railsim.vision.car_parks import CarPark, car_parks
from railsim.vision.choosing import Candidate, choose_object, choose_tree, plant_stand
from railsim.vision.detector import Detector, NotInstalledError, is_installed, load_detector
from railsim.vision.rules import Sieve
from railsim.vision.spec import (
    BUILT_IN,
    MODELS,
    AiConfig,
    Boxes,
    ChannelOrder,
    Crowns,
    FindKind,
    Layout,
    ModelClass,
    ModelInput,
    ModelSpec,
    Oriented,
    Retina,
)
from railsim.vision.walk import Find, Pixels, Survey, Window, survey

__all__ = [
    "BUILT_IN",
    "MODELS",
    "AiConfig",
    "Boxes",
    "Candidate",
    "CarPark",
    "ChannelOrder",
    "Crowns",
    "Detections",
    "Detector",
    "Find",
    "FindKind",
    "Layout",
    "ModelClass",
    "ModelInput",
    "ModelSpec",
    "NotInstalledError",
    "Oriented",
    "Pixels",
    "Retina",
    "Sieve",
    "Survey",
    "Window",
    "car_parks",
    "choose_object",
    "choose_tree",
    "is_installed",
    "load_detector",
    "plant_stand",
    "survey",
]
