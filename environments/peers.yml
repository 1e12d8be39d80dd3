# The programs that tests of file formats compare with. They bring a numpy and a boost of their own, so they
# are kept apart from FreeCAD. ./dev adds npm's gltf-validator.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - nodejs
  - pip
  - pip:
      - pin==4.1.0
      - example-robot-data==6.0.0
      - mujoco==4.2.0
