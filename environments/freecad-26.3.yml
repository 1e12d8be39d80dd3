# The newest FreeCAD: conda-forge's weekly build of 26.3, which exists for Python 3.11 only.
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
  - numba
  - calculix
  - defusedxml # for the Addon Manager
  - pytest
  - hypothesis
  - git
  - pip
  - pip:
      - opencv-python-headless # conda-forge's builds need an older ffmpeg than this FreeCAD does
      - pytest-xdist
      - build
      - setuptools
