// The contact rule for pictures: a receiver moves towards the eye by the most that its depth can be
// wrong, so that it lies on the visible side of its surface. No triangle is then ignored.
//
// `window` is the pixel's centre and its nearness (reversed depth). `rounding` is how far float
// arithmetic may have moved the surface, and `depth_step` how far storage may have moved nearness.

// The rasteriser snaps each corner to this grid, in pixels.
const float SNAP = 1.0 / 256;

// `slope` is the sum of the sizes of nearness's changes per pixel in x and y, and `per_distance`
// its change as the surface moves one unit along its normal.
float lifted_nearness(float nearness, float slope, float per_distance, float rounding,
                      float depth_step) {
    float error = slope * SNAP + per_distance * rounding + depth_step + nearness / float(1 << 21);
    return min(nearness + error, 1);
}

// The same for a surface with a known unit normal. Its plane, in window coordinates, gives both
// rates.
float lifted_nearness(vec3 window, vec3 normal, mat4 local_from_window, float rounding,
                      float depth_step) {
    vec4 position = local_from_window * vec4(window, 1);
    vec4 plane = vec4(normal, -dot(normal, position.xyz) / position.w) * local_from_window;
    float scale = 1 / max(abs(plane.z), 1e-30);
    return lifted_nearness(window.z, (abs(plane.x) + abs(plane.y)) * scale,
                           abs(position.w) * scale, rounding, depth_step);
}
