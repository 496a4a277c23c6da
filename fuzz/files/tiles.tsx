<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="20" tileheight="30" objectalignment="bottom" tilerendersize="tile" fillmode="stretch">
 <tileoffset x="2" y="-3"/>
 <grid orientation="isometric" width="20" height="10"/>
 <tile id="0" type="Crate"><image width="10" height="10"/></tile>
 <tile id="1"><properties><property name="ge_collide_up" type="bool" value="true"/><property name="blocked" value=""/><property name="enter_from" value="up,left"/></properties></tile>
 <tile id="2"><objectgroup>
  <object x="1" y="2" width="15" height="4" rotation="30"/>
  <object type="ladder" width="9" height="9"><ellipse/></object>
  <object><polygon points="0,0 20,1 9,25"/></object>
  <object><polyline points="0,0 20,0"/></object>
 </objectgroup></tile>
</tileset>
