"""A run that a script has stepped is taken up by the Motion dock, and plays."""

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
from gui_driver import command, pause_at, screenshot, shown_centre

from freecad_mbd import examples
from freecad_mbd.examples import cart_pole_regulator


def test_the_balanced_cart_plays(tmp_path):
    Gui.activateWorkbench("MultibodyWorkbench")
    examples.write("cart-pole", tmp_path / "copy.FCStd")
    document = App.openDocument(str(tmp_path / "copy.FCStd"))
    cart = document.getObjectsByLabel("Cart")[0]
    start = shown_centre(cart)
    cart_pole_regulator.balance_study(document.Study)
    command("Multibody_Play")
    pause_at(6.0)
    np.testing.assert_allclose(np.subtract(shown_centre(cart), start), [400, 0, 0], atol=20)
    screenshot("cart-pole")
