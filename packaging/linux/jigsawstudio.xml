<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-jigsawstudio">
    <comment>Jigsaw design</comment>
    <sub-class-of type="application/zip"/>
    <icon name="jigsawstudio"/>
    <glob pattern="*.jigsaw"/>
  </mime-type>
</mime-info>
