<?xml version="1.0" encoding="UTF-8"?>
<package format="1" xmlns="https://wiki.freecad.org/Package_Metadata">
  <name>freecad_mbd</name>
  <description>Multibody Dynamics: motion, joint loads and true dry friction for assemblies.</description>
  <version>0.1.0</version>
  <date>2026-12-25</date>
  <maintainer email="freecad_mbd@example.invalid">freecad_mbd contributors</maintainer>
  <license file="LICENSE">LGPL-2.1-or-later</license>
  <url type="repository" branch="main">https://example.invalid/freecad_mbd</url>
  <url type="readme">https://example.invalid/freecad_mbd/README.md</url>
  <icon>icons/Multibody_Workbench.svg</icon>
  <freecadmin>1.0.0</freecadmin>
  <pythonmin>3.11</pythonmin>
  <tag>assembly</tag>
  <tag>dynamics</tag>
  <tag>friction</tag>
  <tag>simulation</tag>
  <content>
    <workbench>
      <classname>MultibodyWorkbench</classname>
      <subdirectory>./</subdirectory>
      <depend type="python">numpy</depend>
      <depend type="python">scipy</depend>
      <depend type="python">sympy</depend>
      <depend type="python">matplotlib</depend>
      <depend type="python">charset-normalizer</depend>
      <depend type="internal">assembly</depend>
    </workbench>
  </content>
</package>
