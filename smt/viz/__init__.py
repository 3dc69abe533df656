"""Plain words and links to pictures. Nothing here knows a model.

picture.py, tree.py   what is drawn
layout.py             where the words of a pair go, in every format
scene.py              the shapes and colours that both become
svg.py, plot.py       a scene as SVG; as PNG or PDF
image.py              which of those a file gets
page.py, assets/      the interactive page
"""

from smt.viz.layout import View
from smt.viz.picture import GoldLinks, Picture
from smt.viz.tree import Tree

__all__ = ["GoldLinks", "Picture", "Tree", "View"]
