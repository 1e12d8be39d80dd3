# The main environment: FreeCAD 1.1 with numba, and the tools that check the code.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - freecad=1.1
  - python=3.12
  - numpy
  - scipy
  - sympy
  - matplotlib-base
  - numba
  - pytest
  - hypothesis
  - git
  - pip
  - pip:
      - ruff
      - mypy
      - import-linter
      - pytest-xdist
      - build
      - setuptools
