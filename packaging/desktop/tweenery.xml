<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tweenery">
    <comment>Tweenery project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="tweenery"/>
    <glob pattern="*.tweenery"/>
  </mime-type>
  <mime-type type="text/x-tween">
    <comment>Tweenery script</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tweenery"/>
    <glob pattern="*.tween"/>
  </mime-type>
</mime-info>
