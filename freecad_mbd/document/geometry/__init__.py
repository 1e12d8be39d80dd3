"""FreeCAD's shapes as such: their topology, their triangles, and the analytic geometry in them."""
