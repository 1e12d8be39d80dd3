# The oldest set-up that is supported, as in the official FreeCAD 1.0 bundles: no numba.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - freecad=1.0
  - python=3.11
  - numpy=1.26
  - scipy
  - sympy
  - matplotlib-base
  - charset-normalizer
  - pytest
  - hypothesis
  - git
  - pip
  - pip:
      - pytest-xdist
      - build
      - setuptools
