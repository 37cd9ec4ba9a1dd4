"""A game controller that SDL makes up. The editor finds and polls it as it does a real one."""

import warnings

with warnings.catch_warnings(action="ignore"):
    import sdl2

AXES = "left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"
BUTTONS = {
    "A": sdl2.SDL_CONTROLLER_BUTTON_A,
    "B": sdl2.SDL_CONTROLLER_BUTTON_B,
    "X": sdl2.SDL_CONTROLLER_BUTTON_X,
    "Y": sdl2.SDL_CONTROLLER_BUTTON_Y,
    "Back": sdl2.SDL_CONTROLLER_BUTTON_BACK,
    "Left stick": sdl2.SDL_CONTROLLER_BUTTON_LEFTSTICK,
    "Left shoulder": sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
    "Right shoulder": sdl2.SDL_CONTROLLER_BUTTON_RIGHTSHOULDER,
    "Pad left": sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT,
    "Pad right": sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
}


class VirtualPad:
    def __init__(self, driver):
        self._driver = driver
        self._index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        assert self._index >= 0, sdl2.SDL_GetError()
        self._joystick = sdl2.SDL_JoystickOpen(self._index)
        self.set()

    def unplug(self):
        if self._joystick:
            sdl2.SDL_JoystickClose(self._joystick)
            sdl2.SDL_JoystickDetachVirtual(self._index)
            self._joystick = None

    def set(self, **axes):
        """Sticks from -1 to 1, where up is negative; triggers from 0 to 1. The others rest."""
        assert axes.keys() <= set(AXES)
        for number, name in enumerate(AXES):
            share = axes.get(name, 0)
            level = round(65535 * share) - 32768 if "trigger" in name else round(32767 * share)
            sdl2.SDL_JoystickSetVirtualAxis(self._joystick, number, level)

    def hold(self, button, down=True):
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, BUTTONS[button], down)

    def tap(self, button):
        for down in True, False:
            self.hold(button, down)
            self._driver.run_clock(0, rate=1000)

    def push(self, seconds, rate=60, **axes):
        """Hold the sticks for a while, and let go."""
        self.set(**axes)
        self._driver.run_clock(seconds, rate)
        self.set()
        self._driver.run_clock(0.5, rate=10)
