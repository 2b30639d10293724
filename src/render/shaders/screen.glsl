// A corner of one triangle that covers the screen, at the far end of reversed depth.
vec4 screen_corner() {
    return vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
