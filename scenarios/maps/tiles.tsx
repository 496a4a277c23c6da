<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="10" columns="10">
 <image source="tiles.png" width="160" height="16"/>
 <tile id="2">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="sim_cell" value="window"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="sim_cell" value="water"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="sim_cell" value="bush"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="sim_cell" value="door"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="sim_cell" value="stairs-up"/>
  </properties>
 </tile>
 <tile id="8">
  <properties>
   <property name="sim_cell" value="stairs-down"/>
  </properties>
 </tile>
</tileset>
