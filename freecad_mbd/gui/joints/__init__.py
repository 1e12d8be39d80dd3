"""The Joints tab: the table of joints, moving the mechanism by hand, and keying its poses."""
