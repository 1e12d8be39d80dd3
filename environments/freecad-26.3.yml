# The newest FreeCAD: conda-forge's weekly build of 26.3. No numba, as in the official bundles.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - freecad=2026.09.16
  - python=3.11
  - numpy
  - scipy
  - sympy
  - matplotlib-base
  - charset-normalizer
  - calculix
  - defusedxml # for the Addon Manager
  - pytest
  - hypothesis
  - git
  - pip
  - pip:
      - pytest-xdist
      - build
      - setuptools
