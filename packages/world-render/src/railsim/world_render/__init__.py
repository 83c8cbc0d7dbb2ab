"""The 3D world and the 2D canvas of railsim, on moderngl."""

from railsim.world_render.display import Display, DisplayError, has_display
from railsim.world_render.gl.canvas import Canvas, Font, Layer, colour
from railsim.world_render.gl.device import Work
from railsim.world_render.gl.renderer import Renderer
from railsim.world_render.gl.screens import ScreenPainter
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.frame import Drape, Frame
from railsim.world_render.scene.quality import AntiAliasing, Level, Quality, Upscaling
from railsim.world_render.scene.world import World
from railsim.world_render.window.window import Window, WindowMode
from railsim.world_render.worksite.free_build import FreeBuildScene
from railsim.world_render.worksite.worksite import Worksite

__all__ = [
    "AntiAliasing",
    "Camera",
    "Canvas",
    "Display",
    "DisplayError",
    "Drape",
    "Font",
    "Frame",
    "FreeBuildScene",
    "Layer",
    "Level",
    "Quality",
    "Renderer",
    "ScreenPainter",
    "Upscaling",
    "Window",
    "WindowMode",
    "Work",
    "Worksite",
    "World",
    "colour",
    "has_display",
]
