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
  - charset-normalizer
  - numba
  - distributed
  - gmsh
  - calculix
  - pytest
  - hypothesis
  - git
  - pip
  - pip:
      # Pinned, because a new release of a checker finds fault with code that has not changed.
      - ruff==0.17.8
      - mypy==2.5.0
      - import-linter==2.18
      - pytest-xdist
      - build
      - setuptools
