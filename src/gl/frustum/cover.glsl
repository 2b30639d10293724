// The members of the block that cover.geom hands to cover.frag.
flat mat4 sides_from_local;
flat mat3 outline;
flat ivec4 box;
flat ivec3 lists; // the grid's first cell, the cells in its rows, and the layer
#ifdef CUTOUT
flat mat3x2 uvs;
#endif
